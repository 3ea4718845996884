package verify

import (
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/libretro/host"
)

// againstCore judges each part alone: two builds of a core may lay their states
// out differently, and still play the same game.
func againstCore(s *session, report Report, theirs *Fingerprint) Report {
	found := compare(s.plain, &theirs.trace, false)
	build, otherBuild := "the same build", s.Game.Description.Core.SHA256 != theirs.Game.Core.SHA256
	if otherBuild {
		build = "another build"
	}
	for _, part := range []string{host.StatePart, host.RAMPart, partPicture, partSound} {
		check := Check{Name: part, Verdict: Passed, Claim: fmt.Sprintf("agrees with %s of the core, on %s", build, theirs.host())}
		switch at := slices.IndexFunc(found, func(d Divergence) bool { return d.Part == part }); {
		case at >= 0:
			check.Verdict, check.Divergences = Failed, found[at:at+1]
			check.Claim = fmt.Sprintf("differs at frame %d from %s of the core, on %s", found[at].Frame, build, theirs.host())
			if note := s.otherRevision(theirs); note != "" {
				check.Claim += "; " + note
			}
		case Divergence{Part: part}.isState() && s.plain.column(part) == nil:
			check.Verdict, check.Claim = Skipped, "the core does not show it, or the checksum leaves it out"
		}
		s.record(&report, check)
	}
	switch parted := frameOf(found, host.StatePart); {
	case slices.ContainsFunc(found, Divergence.isHarmful):
		report.Advice = newAdvice()
		report.Advice.lower(Unsafe, "The two play different games: a match between them would desync.")
	case parted == 0 && otherBuild && s.plain.column(host.RAMPart) != nil:
		report.Advice = newAdvice()
		report.Advice.Flags = sim.CoreSettings{RAMOnly: true}.Args()
		report.Advice.lower(Unknown, "The states differ from the start, as two layouts would, and RAM and picture agree. "+
			"A fingerprint cannot show whether the rest of the game does.")
	case parted >= 0:
		report.Advice = newAdvice()
		report.Advice.lower(Unknown, fmt.Sprintf("The states differ from frame %d, and a fingerprint cannot show whether those bytes are part of the game.", parted))
	}
	return report
}

package spec

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/profiles"
)

// Ends names the link between peers A and B or, if B is 0, all of A's links.
type Ends struct {
	A int `json:"a"`
	B int `json:"b,omitempty"`
}

// OwnLink replaces the match's profile between some peers. From1 carries what A sends.
type OwnLink struct {
	Ends
	// Name is a built-in profile, the words of netem, or a file without its folder.
	Name    string         `json:"name"`
	Profile impair.Profile `json:"profile"`
}

// LinkPhase is a phase of some links alone, for what the peer From sends, or for both directions.
type LinkPhase struct {
	Ends
	From  int          `json:"from,omitempty"`
	Phase impair.Phase `json:"phase"`
}

func (e Ends) String() string {
	if e.B == 0 {
		return strconv.Itoa(e.A)
	}
	return fmt.Sprintf("%d-%d", e.A, e.B)
}

func (e Ends) fit(a, b int) bool {
	return e.A == a && (e.B == 0 || e.B == b) || e.A == b && (e.B == 0 || e.B == a)
}

func parseEnds(text string) (e Ends, err error) {
	first, second, pair := strings.Cut(text, "-")
	if e.A, err = asWhole(nil, first); pair && err == nil {
		e.B, err = asWhole(nil, second)
	}
	if err != nil || e.A < 1 || pair && (e.B < 1 || e.B == e.A) {
		return e, fmt.Errorf("%q is neither a peer, such as 3, nor a pair, such as 2-3", text)
	}
	return e, nil
}

// linkSource is an OwnLink before it is opened.
type linkSource struct {
	Ends
	name  string
	netem bool
}

func (l linkSource) String() string { return l.Ends.String() + "=" + l.name }

func takeLink(s *sources, text string) error {
	ends, name, _ := strings.Cut(text, "=")
	if name = strings.TrimSpace(name); name == "" {
		return errors.New(`write PEERS=LINK, as in 3=wifi or 2-3="delay 80ms loss 5%"`)
	}
	// Netem needs at least two words, and a file that exists is that file.
	_, noFile := os.Stat(s.path(name))
	link := linkSource{name: name, netem: noFile != nil && len(strings.Fields(name)) > 1 && filepath.Ext(name) != ".toml"}
	if !link.netem {
		link.name = s.file(name, profiles.BuiltIn()...)
	}
	var err error
	link.Ends, err = parseEnds(ends)
	s.links = append(s.links, link)
	return err
}

func addLink(s *Spec, text string) error {
	var given sources
	job := Job{Spec: *s}
	if err := takeLink(&given, text); err != nil {
		return err
	}
	err := new(Resolver).openOwnLinks(&given, &job)
	s.Links = job.Spec.Links
	return err
}

func (r *Resolver) openOwnLinks(s *sources, job *Job) error {
	for _, source := range s.links {
		own := OwnLink{Ends: source.Ends, Name: source.name}
		var err error
		if source.netem {
			var notes []string
			own.Profile, notes, err = impair.ParseNetemWithNotes(source.name)
			err = blame(Setting{"link", source.String()}, err)
			job.warn("link "+source.Ends.String(), notes...)
		} else {
			own.Name = filepath.Base(source.name)
			own.Profile, err = r.links.get([]string{"--profile", joinNames(source.name)}, func() (impair.Profile, error) { return profiles.Load(source.name) })
		}
		if err != nil {
			return err
		}
		if own.Profile.Peer1 != (impair.Peer{}) || own.Profile.Peer2 != (impair.Peer{}) {
			job.warn("link "+source.Ends.String(), "only the link of "+own.Name+" is used, and not its simulated computers")
		}
		job.warn("link "+source.Ends.String(), own.Profile.Warnings(job.Spec.Config().Timeout)...)
		job.Spec.Links = append(slices.Clip(job.Spec.Links), own)
		job.Origin.OwnLinks = append(job.Origin.OwnLinks, "--link", source.String())
	}
	return nil
}

// ownLinkArgs are the flags that give some peers their own links and phases.
func (s Spec) ownLinkArgs(origin Origin) []string {
	args := slices.Clone(origin.OwnLinks)
	for _, own := range s.Links[min(len(origin.OwnLinks)/2, len(s.Links)):] {
		args = append(args, "--link", fmt.Sprintf("%v=%s", own.Ends, own.Name))
	}
	for _, p := range s.LinkPhases {
		text := "link=" + p.String()
		if p.From != 0 {
			text += fmt.Sprintf(",from=%d", p.From)
		}
		args = append(args, "--phase", text+","+formatPhase(p.Phase))
	}
	return args
}

// eachPair visits the peers that have a link: all the players, and the host with each spectator.
func (s Spec) eachPair(visit func(low, high int)) {
	for high := 2; high <= min(s.Peers(), rollback.MaxPlayers+rollback.MaxSpectators); high++ {
		for low := 1; low < high && (low == rollback.Host || high <= s.Game.Players()); low++ {
			visit(low, high)
		}
	}
}

// LinkOf is the link between two peers. A pair's own wins over a peer's, and
// between equals the last one given does.
func (s Spec) LinkOf(a, b int) OwnLink {
	found, ofPair := OwnLink{Ends{min(a, b), max(a, b)}, s.Profile.Name, s.Profile}, false
	for _, own := range s.Links {
		if own.fit(a, b) && (own.B != 0 || !ofPair) {
			found, ofPair = own, own.B != 0
			found.B = a + b - own.A
		}
	}
	return found
}

// sessionLinks spells out the link of each pair. The links as given come first,
// so that package match refuses those that do not exist.
func (s Spec) sessionLinks() (links []match.Link) {
	if s.Links == nil && s.LinkPhases == nil {
		return nil
	}
	for _, own := range s.Links {
		links = append(links, match.Link{A: own.A, B: own.B, Profile: own.Profile})
	}
	s.eachPair(func(low, high int) {
		own := s.LinkOf(low, high)
		for _, p := range s.LinkPhases {
			for i, path := range []*impair.Path{&own.Profile.From1, &own.Profile.From2} {
				if sender := [2]int{own.A, own.B}[i]; p.fit(low, high) && cmp.Or(p.From, sender) == sender {
					path.Phases = append(slices.Clip(path.Phases), p.Phase)
				}
			}
		}
		links = append(links, match.Link{A: own.A, B: own.B, Profile: own.Profile})
	})
	return links
}

func (s Spec) validateLinkPhases() error {
	for _, p := range s.LinkPhases {
		used := false
		s.eachPair(func(low, high int) {
			used = used || p.fit(low, high) && (p.From == 0 || p.From == low || p.From == high)
		})
		if !used {
			return fmt.Errorf("the phase of link %v fits no packets: the %d players are linked in pairs, each of the %d spectators to peer 1, and from names the sender",
				p.Ends, s.Game.Players(), s.Spectators)
		}
	}
	return nil
}

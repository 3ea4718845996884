package session

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
	"github.com/snesbench/snesbench/profiles"
)

func arenaFor(players int) sim.Source { return sim.Source{Kind: sim.Arena, Players: players} }

func checksumOf(t *testing.T, job Job, script playback.Script) telemetry.Checksum {
	return must(playback.Play(t.Context(), playback.Job{Game: job.Game, Script: script, Frames: job.Spec.Frames})).FinalChecksum
}

// groupsEndOnTheOfflineChecksum has one spectator from the start, and one that comes late.
func groupsEndOnTheOfflineChecksum(t *testing.T, kind sim.Kind, frames int, links []string) {
	for _, players := range []int{3, 4, 5, 8} {
		source := sim.Source{Kind: kind, Players: players}
		alone := newJob(t, source, frames)
		offline := checksumOf(t, alone, alone.Script())
		for _, profile := range links {
			result := must(Run(t.Context(), newJob(t, source, frames, "profile="+profile, "spectators=2", fmt.Sprintf("spectator=peer=%d,join=500ms", players+2))))
			if result.Outcome != telemetry.Completed || len(result.Endings) != players+2 || slices.ContainsFunc(result.Endings, func(e Ending) bool {
				return e.Outcome != telemetry.Completed || e.FinalChecksum != offline
			}) {
				t.Errorf("%d players on %s: %s, %+v, want %s", players, profile, result.Outcome, result.Endings, offline)
			}
		}
	}
}

func TestGroupsEndOnTheOfflineChecksum(t *testing.T) {
	groupsEndOnTheOfflineChecksum(t, sim.Arena, length(120, 3600), profiles.BuiltIn())
}

func TestGroupsOfConsolesEndOnTheOfflineChecksum(t *testing.T) {
	fixtures.SkipUnlessLong(t)
	groupsEndOnTheOfflineChecksum(t, sim.SNES, 240, []string{"combined"})
}

// confirmedIn reads each peer's confirmed inputs from a run's log, by frame.
func confirmedIn(t *testing.T, job Job) []map[int]sim.Inputs {
	confirmed := make([]map[int]sim.Inputs, job.Spec.Peers())
	for i := range confirmed {
		confirmed[i] = map[int]sim.Inputs{}
	}
	file := must(os.Open(filepath.Join(job.Folder, rundir.Events)))
	defer file.Close()
	log := must(telemetry.NewSessionReader(file))
	defer log.Close()
	if err := log.Each(telemetry.SinkFunc(func(r *telemetry.Record) error {
		if r.Type == telemetry.TypeConfirm {
			confirmed[r.Peer-1][r.Frame] = sim.InputsOf(r.AppendInputs(nil))
		}
		return nil
	})); err != nil {
		t.Fatal(err)
	}
	return confirmed
}

func TestSurvivorsAgreeWithEachOtherAndWithTheLog(t *testing.T) {
	links := []string{"combined"}
	if fixtures.Long() {
		links = profiles.Names()
	}
	for _, players := range []int{3, 4, 5, 8} {
		for _, profile := range links {
			watcher := players + 1
			job := logged(t, newJob(t, arenaFor(players), length(480, 3600), "profile="+profile, "spectators=1", "drop-after=1s",
				"leave=peer=2,at=1s", "leave=peer=3,at=1s,back=3s", "on-desync=resync", "inject-desync=peer=3,frame=330,field=match.history"))
			result := must(Run(t.Context(), job))
			confirmed := confirmedIn(t, job)
			hosts := func(frame int) sim.Inputs { return confirmed[rollback.Host-1][frame] }
			want, script := checksumOf(t, job, hosts), job.Script()
			if result.Outcome != telemetry.Desync || !result.PlayedOut() || len(result.Absences) < 2 || result.Peers[2].Resyncs != 1 ||
				result.Desync.Frames.From != 330 || result.Desync.Sides[1] != "peer 3" {
				t.Fatalf("%d players on %s: %s, %+v, %+v", players, profile, result.Reason, result.Absences, result.Desync)
			}
			if scripted := checksumOf(t, job, func(frame int) sim.Inputs { return result.Absences.Apply(frame, sim.Frame{First: script(frame)}).First }); scripted != want {
				t.Errorf("%d players on %s: the log gives %s, and the bots with their absences %s", players, profile, want, scripted)
			}
			for peer := 1; peer <= watcher; peer++ {
				if ending := result.Endings[peer-1]; (ending.FinalChecksum == want) == (peer == 2) {
					t.Errorf("%d players on %s: %+v, and the log gives %s", players, profile, ending, want)
				}
				for frame, inputs := range confirmed[peer-1] {
					if inputs != hosts(frame) && result.Peers[peer-1].Leaves == 0 {
						t.Fatalf("%d players on %s: peer %d confirmed frame %d with %x, and the host with %x", players, profile, peer, frame, inputs, hosts(frame))
					}
				}
			}
		}
	}
}

func TestABadSpectatorChangesNothingForThePlayers(t *testing.T) {
	links := []string{"combined", "transcontinental"}
	if fixtures.Long() {
		links = profiles.BuiltIn()
	}
	for _, players := range []int{2, 4} {
		for _, profile := range links {
			// The time after which a player is dropped gives two players the packets of a group too.
			play := func(settings ...string) Result {
				return must(Run(t.Context(), newJob(t, arenaFor(players), length(480, 3600), append([]string{"profile=" + profile, "drop-after=9s"}, settings...)...)))
			}
			unwatched := play()
			for _, trouble := range []string{"spectator=peer=%d,freeze-every=5s,freeze-for=4s", "link=%d=delay 40ms loss 50%%"} {
				watched := play("spectators=1", fmt.Sprintf(trouble, players+1))
				if spectator := watched.Peers[players]; spectator.LongestFreezeMS < 3000 && spectator.LossPct < 40 {
					t.Errorf("%s did the spectator no harm: %+v", trouble, spectator)
				}
				// The host stays a little longer for a spectator, and so counts a few more packets.
				if got, want := watched.Peers[0].LossPct, unwatched.Peers[0].LossPct; math.Abs(got-want) > 1 {
					t.Errorf("%d players on %s with %s: the host's loss is %g%%, not %g%%", players, profile, trouble, got, want)
				}
				for _, name := range []string{"stalls", "fps", "rollbacks", "longest_freeze_ms", "response_p95_ms", "rtt_p99_ms"} {
					f := must(figure.Named(name))
					for i := range players {
						if got, want := f.Cell(&watched.Peers[i]), f.Cell(&unwatched.Peers[i]); got != want {
							t.Errorf("%d players on %s with %s: %s of player %d is %s, not %s", players, profile, trouble, name, i+1, got, want)
						}
					}
					if _, peer := f.Worse(watched.Summary); peer > players {
						t.Errorf("the spectator is the worse peer in %s", name)
					}
				}
			}
		}
	}
}

func TestAnAbsenceIsNoFigureOfTheLeaver(t *testing.T) {
	result := must(Run(t.Context(), newJob(t, arenaFor(4), 900, "leave=peer=3,at=2s,back=10s", "leave=peer=4,at=0s")))
	if leaver := result.Peers[2]; leaver.Stalls > result.Peers[0].Stalls || leaver.FPS < 40 || leaver.Leaves != 1 || leaver.Joins != 1 {
		t.Errorf("%+v", leaver)
	}
	for name, least := range map[string]float64{"frames_shown": 900, "fps": 40, "longest_freeze_ms": 1800, "leaves": 1} {
		if worst, peer := must(figure.Named(name)).Worse(result.Summary); worst < least {
			t.Errorf("%s is %g for peer %d, want at least %g", name, worst, peer, least)
		}
	}
}

func TestTheEffectOfInputsCountsOnlyThoseThatWerePlayed(t *testing.T) {
	survey := new(Survey)
	silent := func(settings ...string) (players []int) {
		job := newJob(t, arenaFor(3), 120, append(settings, "input-delay=0")...)
		job.Survey = survey
		for _, effect := range must(Run(t.Context(), job)).Effects {
			if effect.Frame == nil {
				players = append(players, effect.Player)
			}
		}
		return players
	}
	if got := [][]int{silent(), silent("leave=peer=3,at=0s"), silent("bot=human,idle,masher")}; !reflect.DeepEqual(got, [][]int{nil, {3}, {2}}) {
		t.Errorf("the players without effect are %v", got)
	}
}

func TestWhatBefallsAPeerUnaskedIsAWarning(t *testing.T) {
	for phase, want := range map[string]string{
		"link=3,start=1s,duration=2s,loss=100%": "the host dropped player 3 when it had not left",
		"link=4,start=1s,loss=100%":             "peer 4 did not end in step with the host",
	} {
		result := must(Run(t.Context(), newJob(t, arenaFor(3), 360, "spectators=1", "drop-after=1s", "phase="+phase)))
		if result.Outcome != telemetry.Completed || len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], want) {
			t.Errorf("%s: %s, %q", phase, result.Outcome, result.Warnings)
		}
	}
}

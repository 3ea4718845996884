package replay

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

func arenaOf(players int) sim.Source { return sim.Source{Kind: sim.Arena, Players: players} }

// eventful has a return, a late spectator, a resync and a player who leaves for good.
func eventful(t testing.TB, more ...string) *recording {
	r := play(t, arenaOf(4), 150, append([]string{
		"profile=transcontinental", "bot=masher", "checksum-interval=10", "spectators=1", "spectator=peer=5,join=700ms", "drop-after=300ms",
		"leave=peer=3,at=400ms,back=900ms", "leave=peer=4,at=2200ms", "on-desync=resync", "inject-desync=peer=2,frame=75,field=match.history",
	}, more...)...)
	for _, kind := range []telemetry.Type{telemetry.TypeLeave, telemetry.TypeReturn, telemetry.TypeJoin, telemetry.TypeResync, telemetry.TypeSkip} {
		if r.count(kind) == 0 {
			t.Fatalf("the match has no %s", kind)
		}
	}
	return r
}

// rewritten is a log of other records, by one side unless peer is 0.
func (r *recording) rewritten(peer int, records []telemetry.Record) []byte {
	log := fixtures.Must(rundir.Open(r.folder))
	defer log.Close()
	header := log.Header()
	header.Peer = peer
	var text bytes.Buffer
	w := fixtures.Must(telemetry.NewWriter(&text, header))
	var err error
	for i := range records {
		err = errors.Join(err, w.Emit(&records[i]))
	}
	return fixtures.Must(&text, errors.Join(err, w.Close())).Bytes()
}

func TestAnHonestSessionIsNeverRefused(t *testing.T) {
	most := 4
	if fixtures.Long() {
		most = telemetry.MaxPlayers
	}
	rapid.Check(t, func(rt *rapid.T) {
		players := rapid.IntRange(2, most).Draw(rt, "players")
		settings := []string{"spectators=1", "drop-after=500ms", fmt.Sprint("seed=", rapid.IntRange(0, 1000).Draw(rt, "seed"))}
		for _, choices := range [][]string{
			{"profile", "natural", "combined", "transcontinental", "jitter30"},
			{"predictor", "repeat-last", "neutral", "learning"},
			{"bot", "human", "masher"},
			{"input-delay", "0", "1", "5"},
			{"prediction-limit", "8", "0", "1", "30"},
			{"save-interval", "1", "7"},
			{"checksum-interval", "60", "0", "1", "7"},
			{"loss", "0%", "30%"},
		} {
			settings = append(settings, choices[0]+"="+rapid.SampledFrom(choices[1:]).Draw(rt, choices[0]))
		}
		for _, peer := range rapid.SliceOfNDistinct(rapid.IntRange(2, players+1), 0, 2, rapid.ID).Draw(rt, "leavers") {
			at := rapid.IntRange(1, 1500).Draw(rt, "at")
			settings = append(settings, fmt.Sprintf("leave=peer=%d,at=%dms", peer, at))
			if away := rapid.IntRange(0, 1200).Draw(rt, "away"); away > 0 {
				settings[len(settings)-1] += fmt.Sprintf(",back=%dms", at+away)
			}
		}
		if rapid.Bool().Draw(rt, "cut off") { // and so dropped while it plays
			settings = append(settings, fmt.Sprintf("phase=link=%d,from=%[1]d,start=700ms,duration=900ms,loss=100%%", players))
		}
		faulty := rapid.IntRange(0, players).Draw(rt, "faulty")
		if faulty > 0 {
			settings = append(settings, "on-desync=resync", fmt.Sprintf("inject-desync=peer=%d,frame=%d,field=match.history", faulty, rapid.IntRange(0, 150).Draw(rt, "frame")))
		}
		r := play(t, arenaOf(players), 150, settings...)
		got := r.replay(t, Request{})
		// A peer that is gone before it is mended has simply gone astray.
		if m := got.Mismatch; m != nil && faulty > 0 && m.Input == nil && m.Right != 0 && (r.Peers[m.Peer-1].Leaves > 0 || r.Endings[m.Peer-1].Frames < 150) {
			return
		}
		if !got.Verified || got.Outcome != r.Outcome || r.FinalChecksum != 0 && (got.Frames != r.Frames || got.FinalChecksum != r.FinalChecksum) {
			rt.Fatalf("%v: got %+v: %v", settings, got, got.Mismatch)
		}
	})
}

func TestAnyChangeToASessionIsFound(t *testing.T) {
	r := eventful(t)
	if got := r.replay(t, Request{}); !got.Verified || got.FinalChecksum != r.FinalChecksum || !slices.Equal(got.Mended, []Mended{{2, 80}}) {
		t.Fatalf("%+v: %v", got, got.Mismatch)
	}
	// Of the common kinds, a few of each peer's are changed.
	seen, stride := map[[2]int]int{}, map[telemetry.Type]int{
		telemetry.TypeFrame: 101, telemetry.TypeConfirm: 101, telemetry.TypeRollback: 53, telemetry.TypeSkip: 53, telemetry.TypeChecksum: 7, telemetry.TypeCompare: 23,
	}
	for i, record := range r.records {
		key := [2]int{int(record.Type), record.Peer}
		if seen[key]++; (seen[key]-1)%max(stride[record.Type], 1) != 0 && !fixtures.Long() {
			continue
		}
		switch record.Type {
		case telemetry.TypeFrame, telemetry.TypeConfirm, telemetry.TypeSkip, telemetry.TypeRollback, telemetry.TypeResync:
			if record.Words = slices.Clone(record.Words); len(record.Words) == 0 || record.Peer > 2 && record.Type != telemetry.TypeConfirm && !r.confirms(i) {
				continue
			}
			record.Words[0] ^= 0x5550
		case telemetry.TypeChecksum, telemetry.TypeEnd:
			record.Checksum++
		case telemetry.TypeCompare:
			record.Remote++
		case telemetry.TypeLeave, telemetry.TypeReturn:
			record.Frame++
		default:
			continue
		}
		// Each replay reads the whole log, so the quick suite changes only some peers' records.
		if record.Peer > 1 && record.Peer != 2+int(record.Type)%2 && record.Type != telemetry.TypeResync && !fixtures.Long() {
			continue
		}
		changed := slices.Clone(r.records)
		changed[i] = record
		if got, err := r.checkBytes(t, r.rewritten(0, changed)); err != nil || got.Verified {
			t.Errorf("peer %d's %s of frame %d was changed, and the replay gives %v, %v", record.Peer, record.Type, record.Frame, got.Verified, err)
		}
	}
}

// confirms reports whether the peer of a record confirms its frame before it leaves.
func (r *recording) confirms(index int) bool {
	of := r.records[index]
	for _, later := range r.records[index:] {
		if later.Peer == of.Peer && (later.Type == telemetry.TypeStart || later.Type == telemetry.TypeConfirm && later.Frame == of.Frame) {
			return later.Type == telemetry.TypeConfirm
		}
	}
	return false
}

func crcsOf(t *testing.T, m *Match, request Request) []string {
	request.Outputs = playback.Outputs{PictureCRCs: filepath.Join(t.TempDir(), "crcs")}
	if got := fixtures.Must(m.Replay(t.Context(), request)); !got.Verified {
		t.Fatal(got.Err())
	}
	return strings.Fields(string(fixtures.Must(os.ReadFile(request.Outputs.PictureCRCs))))
}

// The match compared each picture with the true one as it ran, and the replay must find the same ones wrong.
func TestEveryPeerOfASessionSeesWhatItSaw(t *testing.T) {
	r := eventful(t, "visual=true")
	m := fixtures.Must(Open([]string{r.folder}, r.source))
	truth := crcsOf(t, m, Request{})
	for peer := 1; peer <= len(r.Peers); peer++ {
		crcs, seen, compared := crcsOf(t, m, Request{Peer: peer}), map[int]string{}, 0
		for _, record := range r.records {
			switch {
			case record.Peer != peer:
			case record.Type == telemetry.TypeFrame:
				seen[record.Frame] = crcs[0]
				fallthrough
			case record.Type == telemetry.TypeStall:
				crcs = crcs[1:]
			case record.Type == telemetry.TypeVisual:
				if compared++; (seen[record.Frame] != truth[record.Frame]) != (record.WrongPixels > 0) {
					t.Errorf("peer %d had %d wrong pixels in frame %d, and the replay disagrees", peer, record.WrongPixels, record.Frame)
				}
			}
		}
		if len(crcs) > 0 || compared < 50 {
			t.Errorf("peer %d: %d pictures too many, and %d compared", peer, len(crcs), compared)
		}
	}
}

func TestALateSideReplaysFromItsStateOrTheHostsLog(t *testing.T) {
	const late = 5
	r := eventful(t, "inject-desync=peer=2,frame=70,field=match.history")
	whole := fixtures.Must(Open([]string{r.folder}, r.source))
	sides := map[int]string{}
	for _, peer := range []int{1, late} {
		sides[peer] = t.TempDir()
		own := slices.DeleteFunc(slices.Clone(r.records), func(record telemetry.Record) bool { return record.Peer != peer && record.Peer != 0 })
		if err := os.WriteFile(filepath.Join(sides[peer], rundir.Events), r.rewritten(peer, own), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want := crcsOf(t, whole, Request{Peer: late})
	if got := crcsOf(t, fixtures.Must(Open([]string{sides[1], sides[late]}, r.source)), Request{Peer: late}); !slices.Equal(got, want) {
		t.Error("with the host's side, the spectator sees something else")
	}
	alone := fixtures.Must(Open([]string{sides[late]}, r.source))
	if _, err := alone.Check(t.Context(), nil); !errors.Is(err, errNoStart) {
		t.Fatalf("without its state: %v", err)
	}
	join := r.records[slices.IndexFunc(r.records, func(record telemetry.Record) bool { return record.Peer == late && record.Type == telemetry.TypeJoin })]
	r.replay(t, Request{To: join.Frame, Outputs: playback.Outputs{State: filepath.Join(sides[late], rundir.JoinState(join.Frame))}})
	if got := crcsOf(t, alone, Request{Peer: late}); !slices.Equal(got, want) {
		t.Error("from its state, the spectator sees something else")
	}
	if got := fixtures.Must(alone.Check(t.Context(), nil)); got.FinalChecksum != r.FinalChecksum || got.Checksums == 0 {
		t.Errorf("%+v", got)
	}
	_, err := alone.Replay(t.Context(), Request{Outputs: playback.Outputs{Inputs: filepath.Join(t.TempDir(), "inputs")}})
	if _, refused := errors.AsType[*RequestError](err); !refused {
		t.Errorf("the inputs of frames that the side lacks: %v", err)
	}
}

package udp

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

const (
	// catchUp is how many ticks a busy host may fall behind and still lose no time.
	catchUp = 15
	// summaryInterval is the number of frames between reports to the other side.
	summaryInterval = 60
)

// play plays the match that was agreed, into the run folder.
func (j *Job) play(ctx context.Context, m *meeting, instance sim.Instance, source rollback.Source) (result Result, err error) {
	s := j.agreed(m)
	folder, err := rundir.Create(j.Folder, j.Force, j.Game.Start)
	if err != nil {
		return result, err
	}
	file, err := os.OpenFile(filepath.Join(folder.Path, rundir.Events), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return result, err
	}
	defer func() { err = cmp.Or(err, file.Close()) }()
	events, err := s.startLog(file, j.Player)
	if err != nil {
		return result, err
	}
	defer func() { err = cmp.Or(err, events.Close()) }()
	timings, err := folder.CreateTimings()
	if err != nil {
		return result, err
	}
	defer func() { err = cmp.Or(err, timings.Close()) }()

	fold, compared := telemetry.Summarizer{OnlyPeer: j.Player}, false
	sinks := telemetry.Sinks{&fold, events, telemetry.SinkFunc(func(r *telemetry.Record) error {
		compared = compared || r.Type == telemetry.TypeCompare && r.Frame == s.Frames
		return nil
	})}
	if j.Sink != nil {
		sinks = append(sinks, j.Sink)
	}
	var peers [2]sim.Instance
	peers[j.Player-1] = instance
	peers, sink := desync.NoteChips(peers, sinks)
	d, err := j.newDriver(m, source, sink)
	if err != nil {
		return result, err
	}
	d.game, d.trail = timings.Time(j.Player, sim.Batch(peers[j.Player-1])), newTrail(instance)

	failure := d.play(ctx)
	d.outlet.flush()
	if err := d.end(failure); err != nil {
		return result, err
	}
	result = Result{
		Result:  session.Result{Profile: s.Profile.Name, Protocol: s.Protocol, Seed: s.Seed, Game: s.Game, Summary: fold.Summary()},
		MatchID: m.id, Player: j.Player, Network: m.network, Config: s, Compared: compared,
	}
	j.review(ctx, d, &result)
	return result, nil
}

func (j *Job) newDriver(m *meeting, source rollback.Source, sink telemetry.Sink) (*driver, error) {
	config := j.Spec.Config()
	config.Protocol.SummaryInterval = cmp.Or(config.Protocol.SummaryInterval, summaryInterval)
	player := config.Players[j.Player-1]
	predictor, err := rollback.NewPredictor(player.Predictor)
	if err != nil {
		return nil, err
	}
	link, err := impair.NewLink(config.Profile, j.Player, impair.Options{Seed: config.Seed, WholeMilliseconds: config.WholeMilliseconds})
	if err != nil {
		return nil, err
	}
	peer, err := rollback.NewPeer(config.Settings, rollback.Options{
		Player: j.Player, Source: source, Delay: player.InputDelay, Predictor: predictor,
		Sealer: newSealer(m.derive(forPlay)), Sink: sink, CatchUp: catchUp,
	})
	if err != nil {
		return nil, err
	}
	peer.Open(m.remote.opening)
	if now := time.Now(); now.After(m.start) {
		m.start = now // making the files took a while, which is not the match's to make up
	}
	return &driver{
		meeting: m, player: j.Player, peer: peer, sink: sink, packets: j.Spec.Packets, progress: j.Progress,
		outlet: &outlet{start: m.start, link: link, write: func(packet []byte) { m.socket.send(packet, m.to) }},
		trails: &trailExchange{sealer: newSealer(m.derive(forTrails)), player: j.Player, parts: map[uint8][]mark{}},
	}, nil
}

// review adds what the records do not say. The match stands whatever happens here.
func (j *Job) review(ctx context.Context, d *driver, result *Result) {
	warn := func(format string, args ...any) {
		result.Warnings = append(result.Warnings, fmt.Sprintf(format, args...))
	}
	if remote := d.peer.RemoteSummary(); remote.Frame > 0 {
		result.Remote = &Remote{remote.Frame, remote.Rollbacks, remote.Stalls, float64(remote.RTT) / float64(time.Millisecond)}
	}
	var err error
	if result.Network.SendErrors, err = d.meeting.socket.failures(); err != nil {
		warn("%d datagrams could not be sent, the last because of: %v", result.Network.SendErrors, err)
	}
	if result.Outcome != telemetry.Interrupted {
		result.Requirements = figure.Check(j.Requirements, result.Summary)
	}
	switch fault := j.Spec.Fault; {
	case result.Outcome == telemetry.Desync:
		if result.Desync, err = d.explain(ctx, j.Folder, j.Spec.Config().Slots()); err != nil {
			warn("cannot explain the desync: %v", err)
		}
	case result.Outcome != telemetry.Completed:
	case !result.Compared:
		warn("the other peer's final checksum never arrived: compare the two run folders with `snesbench diff`")
	case fault != nil && fault.Peer == j.Player:
		warn("the game overwrote the injected desync before a checksum saw it: try another field, or --checksum-interval 1")
	}
}

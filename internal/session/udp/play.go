package udp

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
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
	header, err := s.header(j.Player)
	if err != nil {
		return result, err
	}
	var peers [2]sim.Instance
	peers[j.Player-1] = instance
	recorded := j.Job
	recorded.Spec, recorded.Events, recorded.Timings = s.Spec, true, true
	recorder, err := recorded.Record(header, peers[:])
	if err != nil {
		return result, err
	}
	defer func() { err = cmp.Or(err, recorder.Close()) }()

	compared := false
	d, err := j.newDriver(m, source, telemetry.Sinks{recorder.Sink, telemetry.SinkFunc(func(r *telemetry.Record) error {
		compared = compared || r.Type == telemetry.TypeCompare && r.Frame == s.Frames
		return nil
	})})
	if err != nil {
		return result, err
	}
	d.game, d.trail = recorder.Games[j.Player-1], newTrail(instance)

	failure := d.play(ctx)
	d.outlet.flush()
	if err := d.end(failure); err != nil {
		return result, err
	}
	result = Result{Result: recorder.Result(), MatchID: m.id, Player: j.Player, Network: m.network, Config: s, Compared: compared}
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

package udp

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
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
func (j *Job) play(ctx context.Context, m *meeting, st *stage) (result Result, err error) {
	s := j.agreed(m)
	header, err := s.header(m.seat)
	if err != nil {
		return result, err
	}
	peers := make([]sim.Instance, len(m.contacts)-1)
	peers[m.seat-1] = st.instance
	recorded := j.Job
	recorded.Spec, recorded.Events, recorded.Timings = s.Spec, true, true
	recorder, err := recorded.Record(header, peers[:])
	if err != nil {
		return result, err
	}
	defer func() { err = cmp.Or(err, recorder.Close()) }()
	states := &givenStates{StateFiler: st.instance, folder: j.Folder}
	defer func() { err = cmp.Or(err, states.writes.Wait()) }()

	compared := false
	d, err := j.newDriver(m, st, states, telemetry.Sinks{recorder.Sink, states, telemetry.SinkFunc(func(r *telemetry.Record) error {
		compared = compared || r.Type == telemetry.TypeCompare && r.Frame == s.Frames
		m.tell(r)
		return nil
	})})
	if err != nil {
		return result, err
	}
	d.game, d.trail = recorder.Games[m.seat-1], newTrail(st, m.settings.Players)

	failure := d.play(ctx)
	flush(d.outlets)
	if err := d.end(failure); err != nil {
		return result, err
	}
	result = Result{Result: recorder.Result(), MatchID: m.id, Player: m.seat, Network: m.network, Config: s, Compared: compared}
	j.review(ctx, d, &result)
	return result, nil
}

// tell passes on who comes and goes.
func (m *meeting) tell(r *telemetry.Record) {
	switch {
	case r.Type == telemetry.TypeLeave && r.Link > m.settings.Players:
		m.notify(fmt.Sprintf("the spectator that was peer %d has gone", r.Link))
	case r.Type == telemetry.TypeLeave && r.Link != m.seat:
		m.notify(fmt.Sprintf("player %d left at frame %d", r.Link, r.Frame))
	case r.Type == telemetry.TypeReturn:
		m.notify(fmt.Sprintf("player %d is back from frame %d", r.Link, r.Frame))
	case r.Type == telemetry.TypeJoin:
		m.notify(fmt.Sprintf("took the host's state of frame %d", r.Frame))
	}
}

func (j *Job) newDriver(m *meeting, st *stage, states rollback.StateFiler, sink telemetry.Sink) (_ *driver, err error) {
	config := j.Spec.SessionConfig()
	config.Protocol.SummaryInterval = cmp.Or(config.Protocol.SummaryInterval, summaryInterval)
	own := config.Peers[m.seat-1]
	options := rollback.SessionOptions{
		Peer: m.seat, Arrival: m.arrival, Delay: own.InputDelay, States: states, Sink: sink, CatchUp: catchUp,
		Sealer: func(peer int) rollback.Sealer { return &m.contacts[peer].play },
		Predictor: func(player, word int) rollback.Predictor {
			predictor := st.predictors.Predictor(m.seat, player, word)
			if predictor == nil {
				predictor, _ = rollback.NewPredictor(own.Predictor) // the spec is valid
			}
			return predictor
		},
	}
	options.Input = st.source
	d := &driver{
		meeting: m, predictors: st.predictors, sink: sink, packets: j.Spec.Packets, progress: j.Progress, outlets: make([]*outlet, len(m.contacts)),
		trails: &trailExchange{meeting: m, received: map[*contact]*receivedTrail{}},
	}
	if d.peer, err = rollback.NewSession(config.SessionSettings, options); err != nil {
		return nil, err
	}
	if m.plain() {
		d.peer.Open(m.counterpart(), m.remote.opening)
	}
	if now := time.Now(); now.After(m.start) {
		m.start = now // making the files took a while, which is not the match's to make up
	}
	for peer := 1; peer < len(m.contacts); peer++ {
		if peer == m.seat || min(peer, m.seat) != rollback.Host && max(peer, m.seat) > config.Players {
			continue
		}
		d.outlets[peer] = &outlet{start: m.start, socket: m.socket}
		if d.outlets[peer].link, err = config.NewLink(m.seat, peer); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// review adds what the records do not say. The match stands whatever happens here.
func (j *Job) review(ctx context.Context, d *driver, result *Result) {
	warn := func(format string, args ...any) {
		result.Warnings = append(result.Warnings, fmt.Sprintf(format, args...))
	}
	m := d.meeting
	for player := 1; player <= m.settings.Players && m.seat <= m.settings.Players && result.Outcome == telemetry.Timeout && !m.plain(); player++ {
		if other := &m.contacts[player]; player != m.seat && other.heard.IsZero() {
			warn("nothing came from player %d at %s: all the players must reach one another at the addresses that the host sees", player, other.address)
		}
	}
	if remote := d.peer.RemoteSummary(m.counterpart()); remote.Frame > 0 {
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
	case fault != nil && fault.Peer == m.seat:
		warn("the game overwrote the injected desync before a checksum saw it: try another field, or --checksum-interval 1")
	}
}

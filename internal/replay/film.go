package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/internal/video"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// film writes the video of some peers. It runs on the match's own clock, so a
// stall, a slow host or a late start lasts as long as it did.
func (m *Match) film(ctx context.Context, request Request, peers []int, file io.Writer) (err error) {
	game, size, err := m.Game.Framing()
	if err != nil {
		return err
	}
	spells, err := m.spells(ctx)
	if err != nil {
		return err
	}
	start, err := m.firstTick(ctx, peers, request.From)
	if err != nil {
		return err
	}
	var seats []*seat
	defer func() {
		for _, s := range seats {
			err = errors.Join(err, s.Close())
		}
	}()
	for _, peer := range peers {
		s, err := m.newSeat(ctx, game, peer, start, request.Video.Truth)
		if err != nil {
			return err
		}
		s.spells, seats = spells, append(seats, s)
	}
	s := m.Logs[0].Spec
	out, err := video.Create(ctx, request.Video.Path, video.Options{
		Peers: len(peers), Truth: request.Video.Truth, Picture: size, DeepestRollback: s.PredictionLimit,
		Caption: caption(s), Rate: game.Rate, Slow: request.Video.Slow, SampleRate: seats[0].instance.SampleRate(),
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, out.Close()) }()
	for _, s := range seats {
		if err := cmp.Or(s.readAhead(ctx), s.skipTo(ctx, start, request.report)); err != nil {
			return err
		}
	}
	if err := shoot(ctx, out, seats, game.Rate, start, request); err != nil {
		return err
	}
	return out.Finish(file)
}

func shoot(ctx context.Context, out *video.Writer, seats []*seat, rate clock.Rate, start clock.Time, request Request) (err error) {
	end := cmp.Or(request.To, math.MaxInt)
	playing := func(s *seat) bool { return !s.ended && s.panel.Shown < end && s.coming.frame < end }
	panels := make([]*video.Peer, len(seats))
	for ticks := int64(0); slices.ContainsFunc(seats, playing); {
		now := start.Add(rate.Span(ticks))
		if !slices.ContainsFunc(seats, func(s *seat) bool { return s.dueBy(now.Add(longestGap)) }) {
			return fmt.Errorf("the log is damaged: nothing happens for over %v after %v", longestGap, time.Duration(now))
		}
		for i, s := range seats {
			s.begin()
			for t := range int64(out.Stride()) {
				if err := s.watch(ctx, start.Add(rate.Span(ticks+t)), rate.Span(1)); err != nil {
					return err
				}
			}
			if panels[i], err = s.look(now); err != nil {
				return err
			}
		}
		if err := cmp.Or(ctx.Err(), out.Frame(panels, seats[0].sound)); err != nil {
			return err
		}
		ticks += int64(out.Stride())
		request.report(seats[0].panel.Shown)
	}
	return nil
}

// spells puts the logs on one clock, and finds when each peer of a session was not in play.
func (m *Match) spells(ctx context.Context) (_ []store.Spell, err error) {
	if !m.Logs[0].isSession() {
		return nil, nil
	}
	presence := store.Presence{Players: m.Game.Players()}
	for _, log := range m.Logs {
		if log.offset, err = rundir.ClockOffset(log.Path, m.Logs[0].Path); err != nil {
			return nil, err
		}
		_, err = log.each(ctx, func(r *telemetry.Record) error {
			r.Time = r.Time.Add(log.offset)
			return presence.Emit(r)
		})
		if err != nil {
			return nil, err
		}
	}
	return presence.Spells(), nil
}

// longestGap is more than a match can wait between two ticks.
const longestGap = rollback.MaxTimeout

// firstTick is when the first of some peers came to a frame.
func (m *Match) firstTick(ctx context.Context, peers []int, frame int) (clock.Time, error) {
	first := clock.Never
	for _, peer := range peers {
		err := m.eachTick(ctx, peer, func(r *telemetry.Record) error {
			if r.Frame < frame {
				return nil
			}
			first = min(first, r.Time)
			return errEnough
		})
		if err != nil {
			return 0, err
		}
	}
	return first, nil
}

func (m *Match) eachTick(ctx context.Context, peer int, visit func(*telemetry.Record) error) error {
	logs, err := m.logsOf(peer)
	for _, log := range logs {
		enough := false
		_, err := log.each(ctx, func(r *telemetry.Record) error {
			if r.Peer != peer || r.Type != telemetry.TypeFrame && r.Type != telemetry.TypeStall {
				return nil
			}
			r.Time = r.Time.Add(log.offset)
			err := visit(r)
			enough = err != nil
			return err
		})
		if err != nil || enough {
			return err
		}
	}
	return err
}

// newSeat prepares to show a peer from whichever frame it had reached at start.
func (m *Match) newSeat(ctx context.Context, game *sim.Game, peer int, start clock.Time, withTruth bool) (*seat, error) {
	reached := 0
	err := m.eachTick(ctx, peer, func(r *telemetry.Record) error {
		if r.Time >= start {
			return errEnough
		}
		reached = r.Frame
		return nil
	})
	logs, missing := m.logsOf(peer)
	if err := cmp.Or(err, missing); err != nil {
		return nil, err
	}
	s := &seat{panel: video.Peer{Number: peer, Spectator: peer > game.Players()}}
	if s.screen, err = m.newScreen(game, peer, reached); err != nil {
		return nil, err
	}
	if withTruth {
		if s.truth, err = m.newTimeline(game, peer, logs...); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	return s, nil
}

// caption names a match under its pictures.
func caption(s spec.Spec) string {
	parts := []string{cmp.Or(s.Game.Title, "untitled")}
	if s.Profile.Name != "" {
		parts = append(parts, "link "+s.Profile.Name)
	}
	if s.Netcode != nil {
		parts = append(parts, "netcode "+s.Netcode.String())
	} else if s.Protocol != spec.DefaultProtocol {
		parts = append(parts, "protocol "+s.Protocol)
	}
	delay := s.Players[0].InputDelay
	differs := func(p match.Player) bool { return p.InputDelay.Frames != delay.Frames }
	if !delay.Auto && len(delay.Changes) == 0 && !slices.ContainsFunc(s.Players[:s.Game.Players()], differs) {
		parts = append(parts, fmt.Sprintf("input delay %d", delay.Frames))
	}
	if s.RunsAhead() {
		parts = append(parts, "run-ahead "+s.Get("run-ahead"))
	}
	return strings.Join(append(parts, fmt.Sprintf("prediction limit %d", s.PredictionLimit)), "  ·  ")
}

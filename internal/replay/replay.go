package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Request says what to write of a match. The zero Request only checks it.
type Request struct {
	// From is the first frame of the outputs, and To the one after their last, or 0 for the end.
	From, To int
	// Peer picks what that peer saw. With 0 the outputs are of the confirmed
	// match, and the video is of every peer.
	Peer    int
	Outputs playback.Outputs
	Video   Video
	// Progress, if set, is told how many frames are done.
	Progress func(frames int)
}

// Video asks for a video, unless its Path is empty.
type Video struct {
	Path string
	// Truth adds the panel of the true timeline.
	Truth bool
	// Slow is how many times slower than life it plays. 0 means 1.
	Slow int
}

// WantsFiles reports whether anything is to be written.
func (r Request) WantsFiles() bool { return r.Video.Path != "" || r.wantsOutputs() }

func (r Request) wantsOutputs() bool { return len(r.Outputs.Paths()) > 0 || r.Outputs.Inside.Any() }

// spare refuses an output that would replace another, or a file that is read.
func (m *Match) spare(request Request) error {
	outputs := append(request.Outputs.Paths(), request.Video.Path)
	read := append(m.Game.Source.Files(), m.Game.Found...)
	for _, log := range m.Logs {
		read = append(read, log.Path, filepath.Join(filepath.Dir(log.Path), rundir.StartState), filepath.Join(filepath.Dir(log.Path), rundir.StartSRAM))
	}
	if m.run != nil {
		read = append(read, m.run.Source.Read()...)
	}
	return cmp.Or(files.CheckOutputs(outputs), store.Spare(outputs, read...))
}

// Replay checks the whole match, and meanwhile writes what is asked for. A
// mismatch does not stop that, since a desync is worth watching. The files appear together.
func (m *Match) Replay(ctx context.Context, request Request) (result Result, err error) {
	peers := m.peers()
	if request.Peer != 0 {
		if request.Outputs.Inside.Any() {
			return Result{}, &RequestError{errors.New("a trace and a watch are of the confirmed match, not of one peer's guesses: leave out --peer")}
		}
		if _, err := m.logsOf(request.Peer); err != nil {
			return Result{}, err
		}
		peers = []int{request.Peer}
	}
	if !request.WantsFiles() {
		return m.Check(ctx, request.Progress)
	}
	if err := cmp.Or(m.spare(request), m.Game.Needs(request.Video.Path != "", sim.NoPicture)); err != nil {
		return Result{}, err
	}
	reach, err := m.survey(ctx)
	if err != nil {
		return Result{}, err
	}
	var staged files.Staged
	defer staged.Discard()
	jobs := []func(context.Context) error{func(ctx context.Context) (err error) {
		result, err = m.Check(ctx, nil)
		return err
	}}
	var film *files.Output
	if request.Video.Path != "" {
		if _, err := request.upTo(reach.mostShown(peers)); err != nil {
			return Result{}, err
		}
		if film, err = staged.Overwrite(request.Video.Path); err != nil {
			return Result{}, err
		}
		filming := request
		jobs = append(jobs, func(ctx context.Context) error { return m.film(ctx, filming, peers, film) })
		request.Progress = nil
	}
	if !request.wantsOutputs() {
		if err = together(ctx, jobs); err == nil {
			_, err = staged.Commit()
		}
		return result, err
	}
	frames := reach.confirmed
	if request.Peer != 0 {
		frames = reach.mostShown(peers)
	}
	end, err := request.upTo(frames)
	if err == nil {
		err = m.checkGaps(request, end, reach)
	}
	if err != nil {
		return Result{}, err
	}
	recorder, err := m.startRecording(request, end, &staged)
	if err != nil {
		return Result{}, err
	}
	if err = together(ctx, append(jobs, recorder.play)); err != nil {
		staged.Abandon(func(out *files.Output) bool { return out == film })
	}
	result.Writes = recorder.Writes()
	return result, errors.Join(recorder.Commit(err), recorder.Close())
}

func together(ctx context.Context, jobs []func(context.Context) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, job := range jobs {
		group.Go(func() error { return job(ctx) })
	}
	return group.Wait()
}

// upTo is where the range ends among so many frames.
func (r Request) upTo(frames int) (int, error) {
	switch {
	case frames == 0:
		return 0, errors.New("the log ends before its first frame, so there is nothing to write")
	case r.From >= frames:
		return 0, &RequestError{fmt.Errorf("frame %d is %w, which has frames 0 to %d", r.From, ErrPastTheEnd, frames-1)}
	}
	return min(cmp.Or(r.To, frames), frames), nil
}

func (r Request) report(frames int) {
	if r.Progress != nil {
		r.Progress(frames)
	}
}

// reach is how far a match's logs go.
type reach struct {
	confirmed int // by both peers, or by the first of a session
	shown     map[int]int
	gaps      []gap
}

// gap is the frames that a peer did not show, from one up to another, because it was away.
type gap struct{ peer, from, to int }

func (r reach) mostShown(peers []int) (frames int) {
	for _, peer := range peers {
		frames = max(frames, r.shown[peer])
	}
	return frames
}

// checkGaps refuses outputs of frames that the logs do not have.
func (m *Match) checkGaps(request Request, end int, r reach) error {
	pictureOnly := slices.Equal(request.Outputs.Paths(), []string{request.Outputs.Screenshot})
	for _, g := range r.gaps {
		switch {
		case g.peer == request.Peer && g.from < end && end <= g.to:
			return &RequestError{fmt.Errorf("peer %d did not show frame %d: it was away for frames %d to %d", g.peer, end-1, g.from, g.to-1)}
		case request.Peer != 0 || m.hostLog() != nil || g.peer != m.Logs[0].Peers[0] || g.from >= end:
		case end <= g.to || !pictureOnly && request.From < g.to:
			return &RequestError{fmt.Errorf("peer %d's log lacks frames %d to %d, for which it was away: name the host's folder too", g.peer, g.from, g.to-1)}
		}
	}
	return nil
}

// survey reads the logs through without running anything, so that a damaged one
// is refused before a file is touched.
func (m *Match) survey(ctx context.Context) (reach, error) {
	r := reach{confirmed: math.MaxInt, shown: map[int]int{}}
	for i, log := range m.Logs {
		books := map[int]*book{}
		for _, peer := range log.Peers {
			books[peer] = newBook(log, peer)
		}
		_, err := log.each(ctx, func(record *telemetry.Record) error {
			b := books[record.Peer]
			if b == nil {
				return nil
			}
			if record.Type == telemetry.TypeFrame {
				if from := r.shown[b.peer]; record.Frame > from && b.joinedAt > from {
					r.gaps = append(r.gaps, gap{b.peer, from, record.Frame})
				}
				r.shown[b.peer] = record.Frame + 1
			}
			return b.note(record)
		})
		if err != nil {
			return r, err
		}
		for j, peer := range log.Peers {
			if !log.isSession() || i+j == 0 {
				r.confirmed = min(r.confirmed, books[peer].confirmed.Frames)
			}
		}
	}
	return r, nil
}

package proxy

import (
	"bytes"
	"errors"
	"io"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/snesbench/snesbench/internal/alarm"
	"github.com/snesbench/snesbench/internal/store/linklog"
	"github.com/snesbench/snesbench/pkg/clock"
)

// readSegments is how many are read at once, at most.
const readSegments = 44

// stream is one direction of a connection. One goroutine reads, and another writes.
type stream struct {
	*proxy
	client, from int
	// start is zero on the link's clock: when the client connected.
	start        time.Time
	source, sink *net.TCPConn
	// window is how many segments it holds before the source must wait.
	window int
	alarm  *alarm.Alarm

	mutex    sync.Mutex
	room     sync.Cond
	sender   sender
	sequence int64
	// reset is set if the source broke off, and did not close.
	reset, closed bool
	// filled is set once the source has had to wait.
	filled bool
}

func (s *stream) open() (err error) {
	s.room.L = &s.mutex
	s.alarm, err = alarm.New()
	return err
}

func (s *stream) wall(t clock.Time) time.Time { return s.start.Add(time.Duration(t)) }

func (s *stream) read() {
	buffer := make([]byte, readSegments*segmentBytes)
	// What came while the window was full was not the link's to send until it opened.
	opened := s.start
	for {
		room, waited := s.awaitRoom()
		if waited {
			opened = time.Now()
		}
		if room == 0 {
			return
		}
		size, at, err := readStream(s.source, buffer[:min(room, readSegments)*segmentBytes])
		if s.stopping.Load() {
			return
		}
		if s.take(buffer[:size], later(at, opened), err); err != nil {
			return
		}
	}
}

// awaitRoom gives none only if the stream is closed.
func (s *stream) awaitRoom() (segments int, waited bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for ; !s.closed && len(s.sender.queue) >= s.window; waited = true {
		if !s.filled { // counted now, as the window may never open again
			s.filled = true
			s.trouble(linklog.WindowFull, 1)
		}
		s.room.Wait()
	}
	if s.closed {
		return 0, false
	}
	return s.window - len(s.sender.queue), waited
}

// take sends what was read and then, after an error, the end of the stream.
func (s *stream) take(data []byte, at time.Time, err error) {
	pieces := slices.Collect(slices.Chunk(bytes.Clone(data), segmentBytes))
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.closed {
		return
	}
	if err != nil {
		pieces, s.reset = append(pieces, nil), !errors.Is(err, io.EOF)
	}
	for _, piece := range pieces {
		s.sender.add(clock.Time(at.Sub(s.start)), piece, s.packetRecord(s.client, s.from, s.sequence, len(piece), at))
		s.sequence++
	}
	s.hold(len(pieces), 0)
	s.setAlarm()
}

func (s *stream) setAlarm() {
	if next := s.sender.nextEvent(); next != clock.Never {
		s.alarm.Set(s.wall(next))
	}
}

func (s *stream) write() {
	defer s.close()
	var data []byte
	// A segment can leave no sooner than the one before it, or than the receiver lets it.
	var planned time.Time
	for s.alarm.Wait() {
		ready, reset := s.due()
		if len(ready) == 0 {
			continue
		}
		data = data[:0]
		for _, seg := range ready {
			data = append(data, seg.data...)
		}
		left := time.Now()
		waited, err := writeStream(s.sink, data)
		if err != nil {
			s.abandon(ready)
			return
		}
		for _, seg := range ready {
			planned = later(planned, s.wall(seg.arrival))
			s.recordSent(&seg.record, planned, left)
		}
		if waited {
			planned = time.Now()
		}
		ended := ready[len(ready)-1].data == nil
		// Either fails only if the receiver has gone too.
		if ended && reset {
			_, _ = s.sink.SetLinger(0), s.sink.Close()
		} else if ended {
			_ = s.sink.CloseWrite()
		}
		if s.hold(-len(ready), 0); ended {
			return
		}
	}
}

func (s *stream) due() (ready []*segment, reset bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	ready = s.sender.arrived(clock.Time(time.Since(s.start)))
	s.setAlarm()
	s.room.Signal()
	return ready, s.reset
}

// abandon logs segments that will never leave. One that the link lost keeps that fate.
func (s *stream) abandon(segments []*segment) {
	for _, seg := range segments {
		if seg.sent == clock.Never {
			seg.record.Fate = linklog.Untried
		} else if !seg.record.IsLoss() {
			seg.record.Fate = linklog.Unsent
		}
		if seg.data != nil {
			s.record(&seg.record)
		}
	}
	s.hold(-len(segments), 0)
}

func (s *stream) close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.closed = true
	s.alarm.Close()
	s.abandon(s.sender.queue)
	s.sender.queue, s.sender.missing = nil, nil
	s.room.Signal()
}

package proxy

import (
	"fmt"
	"sync"
	"time"

	"github.com/snesbench/snesbench/internal/store/linklog"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// enoughToJudge is how many packets must have left before a warning cannot wait for the end.
const enoughToJudge = 300

// recorder logs and folds the records of every link.
type recorder struct {
	start time.Time

	mutex sync.Mutex
	log   *linklog.Writer
	fold  *linklog.Fold

	// voice is apart from mutex, so that a slow terminal holds up no other link.
	voice        sync.Mutex
	notify, warn func(string)
	warned       map[string]bool
}

func newRecorder(folder *rundir.Folder, header linklog.Header, notify, warn func(string)) (*recorder, error) {
	if err := folder.Begin(); err != nil {
		return nil, err
	}
	file, err := folder.CreateLinkLog()
	if err != nil {
		return nil, err
	}
	log, err := linklog.NewWriter(file, header)
	return &recorder{start: time.Now(), log: log, fold: linklog.NewFold(header), notify: notify, warn: warn, warned: map[string]bool{}}, err
}

// packetRecord starts the record of a packet that came in at a time.
func (r *recorder) packetRecord(client, from int, sequence int64, bytes int, at time.Time) linklog.Record {
	return linklog.Record{
		Type: linklog.TypePacket, Time: max(at.Sub(r.start), 0), Client: client, From: from, Sequence: sequence, Bytes: bytes, Delay: linklog.NotSent,
	}
}

// recordSent completes the record of a packet that left.
func (r *recorder) recordSent(record *linklog.Record, planned, left time.Time) {
	record.Delay, record.Late = max(left.Sub(r.start)-record.Time, 0), max(left.Sub(planned), 0)
	r.record(record)
}

func (r *recorder) record(record *linklog.Record) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.log.Write(record)
	r.fold.Add(record)
}

func (r *recorder) trouble(cause string, count int64) {
	if count > 0 {
		r.record(&linklog.Record{Type: linklog.TypeTrouble, Time: time.Since(r.start), Cause: cause, Count: count})
	}
}

func (r *recorder) say(format string, args ...any) {
	r.voice.Lock()
	defer r.voice.Unlock()
	r.notify(fmt.Sprintf(format, args...))
}

// warnOnce passes over a format that it has had.
func (r *recorder) warnOnce(format string, args ...any) {
	r.voice.Lock()
	defer r.voice.Unlock()
	if !r.warned[format] {
		r.warned[format] = true
		r.warn(fmt.Sprintf(format, args...))
	}
}

// flush also gives early warning, so that nobody runs a long test in vain.
func (r *recorder) flush() error {
	r.mutex.Lock()
	err, sent, doubts := r.log.Flush(), r.fold.Sent(), r.fold.Audit().Doubts()
	r.mutex.Unlock()
	if len(doubts) > 0 && sent >= enoughToJudge {
		r.warnOnce("so far, %s", doubts[0])
	}
	return err
}

func (r *recorder) finish(outcome telemetry.Outcome) (linklog.Summary, error) {
	r.record(&linklog.Record{Type: linklog.TypeEnd, Time: time.Since(r.start), Outcome: outcome})
	return r.fold.Summary(), r.log.Close()
}

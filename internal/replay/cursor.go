package replay

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// contextStride spaces the looks at the context, which cost more than a frame of the arena.
const contextStride = 64

// cursor is one pass over the records of a log, or of a peer's logs in turn.
type cursor struct {
	file *rundir.Log
	// logs begins with the one that is open.
	logs []*Log
	read int
	// truncated is set once the log has stopped short of its end record.
	truncated bool
}

func openCursor(logs ...*Log) (*cursor, error) {
	file, err := rundir.Open(logs[0].Path)
	return &cursor{file: file, logs: logs}, err
}

// time is when a record that next has just returned happened, on the match's clock.
func (c *cursor) time(r *telemetry.Record) clock.Time { return r.Time.Add(c.logs[0].offset) }

// next returns a record that is valid until the next call, or io.EOF at the
// end of what can be read.
func (c *cursor) next(ctx context.Context) (*telemetry.Record, error) {
	if c.read++; c.read%contextStride == 0 && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	record, err := c.file.Next()
	switch {
	case len(c.logs) > 1 && (errors.Is(err, io.EOF) || errors.Is(err, telemetry.ErrTruncated)):
		following, err := rundir.Open(c.logs[1].Path)
		if err != nil {
			return nil, err
		}
		c.file.Close()
		c.file, c.logs = following, c.logs[1:]
		return c.next(ctx)
	case errors.Is(err, telemetry.ErrTruncated):
		c.truncated = true
		return nil, io.EOF
	case err != nil && !errors.Is(err, io.EOF):
		return nil, fmt.Errorf("%s: %w", c.file.Path, err)
	}
	return record, err
}

func (c *cursor) Close() error { return c.file.Close() }

// errEnough ends a visit early, and is no failure.
var errEnough = errors.New("enough")

// each visits the log's records, and reports whether it is cut short.
func (l *Log) each(ctx context.Context, visit func(*telemetry.Record) error) (truncated bool, err error) {
	records, err := openCursor(l)
	if err != nil {
		return false, err
	}
	defer records.Close()
	for {
		record, err := records.next(ctx)
		if errors.Is(err, io.EOF) {
			return records.truncated, nil
		} else if err != nil {
			return false, err
		}
		if err := visit(record); errors.Is(err, errEnough) {
			return false, nil
		} else if err != nil {
			return false, fmt.Errorf("%s: %w", l.Path, err)
		}
	}
}

package export

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/format"
	"golang.org/x/sync/errgroup"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/observe"
	"github.com/snesbench/snesbench/internal/pad"
)

const (
	observationsTableName = "observations"
	// A row group ends at this many bytes before compression. That is about 70
	// pictures, and few enough for a reader to fetch one at random.
	observedGroupBytes = 8 * files.MiB
	// groupsAhead is how far a source may get ahead of the one that is being written.
	groupsAhead = 8
)

// Observations are what Parquet writes beside its other tables.
type Observations struct {
	Plan *observe.Plan
	// Players is the most of any recording, and Wide is set if one has inputs of several words.
	Players int
	Wide    bool
	// Each visits the sources in order.
	Each func(ctx context.Context, visit func(observe.Source) error) error
}

// observedTable lays rows out.
type observedTable struct {
	table
	*Observations
}

func newObservedTable(o Observations) *observedTable {
	t := &observedTable{table{name: observationsTableName, columns: []column{runIDColumn, {name: "frame", kind: integer}}}, &o}
	for seat := range o.Players {
		t.columns = append(t.columns, column{name: fmt.Sprint("input", seat+1), kind: integer})
	}
	if t.listsInputs() {
		t.columns = append(t.columns, column{name: "inputs", kind: text})
	}
	if t.addParts(""); o.Plan.Peer != 0 {
		t.addParts("seen_")
		t.columns = append(t.columns, column{name: "seen_depth", kind: integer})
	}
	return t
}

func (t *observedTable) listsInputs() bool { return t.Wide || t.Plan.Every > 1 }

func (t *observedTable) addParts(prefix string) {
	for _, part := range t.Plan.Parts {
		switch name := prefix + part.Column; part.Kind {
		case observe.Picture: // the form of an image in Hugging Face's datasets
			t.columns = append(t.columns, column{name: "bytes", kind: blob, group: name}, column{name: "path", kind: text, group: name})
		case observe.Fields:
			t.columns = append(t.columns, column{name: name, kind: text})
		default:
			t.columns = append(t.columns, column{name: name, kind: blob})
		}
	}
}

// about says what was observed, and has the types by which Hugging Face's datasets shows pictures.
func (t *observedTable) about() ([]format.KeyValue, error) {
	type object = map[string]any
	features, parts := object{}, object{}
	for _, c := range t.columns {
		if c.group != "" {
			features[c.group] = object{"_type": "Image"}
		} else {
			features[c.name] = object{"_type": "Value", "dtype": map[kind]string{text: "string", integer: "int64", blob: "binary"}[c.kind]}
		}
	}
	for _, part := range t.Plan.Parts {
		parts[part.Column] = part.Text
	}
	theirs, err := json.Marshal(object{"info": object{"features": features}})
	ours, ourErr := json.Marshal(object{"columns": parts, "every": t.Plan.Every, "peer": t.Plan.Peer})
	return []format.KeyValue{{Key: "huggingface", Value: string(theirs)}, {Key: "snesbench_observed", Value: string(ours)}}, cmp.Or(err, ourErr)
}

// encode does the costly part of a row group, and may run beside others.
func (t *observedTable) encode(id string, rows []observe.Row) (*rowGroup, error) {
	group, pictures := newRowGroup(t.table), new(pictureEncoder)
	var cells []cell
	for _, row := range rows {
		game := row.Game.Description
		cells = append(cells[:0], textCell(id), integerCell(row.Frame))
		for seat := range t.Players {
			if cells = append(cells, cell{}); seat < game.Players() {
				cells[len(cells)-1] = integerCell(row.Inputs[0].First[seat])
			}
		}
		if t.listsInputs() {
			lines := make([]string, len(row.Inputs))
			for i, inputs := range row.Inputs {
				lines[i] = input.FormatRow(game.Row(inputs), game.InputBytes())
			}
			cells = append(cells, textCell(strings.Join(lines, "\n")))
		}
		if cells = t.appendValues(cells, row.Frame, row.Truth, pictures); t.Plan.Peer != 0 {
			if cells = append(t.appendValues(cells, row.Frame, row.Seen, pictures), cell{}); row.Seen != nil {
				cells[len(cells)-1] = integerCell(row.Depth)
			}
		}
		if err := group.add(cells); err != nil {
			return nil, err
		}
	}
	return group, group.endPages()
}

func (t *observedTable) appendValues(cells []cell, frame int, values []observe.Value, pictures *pictureEncoder) []cell {
	for i, part := range t.Plan.Parts {
		switch {
		case part.Kind == observe.Picture && (values == nil || values[i].Picture.Width == 0):
			cells = append(cells, cell{}, cell{})
		case part.Kind == observe.Picture:
			cells = append(cells, blobCell(pictures.png(values[i].Picture)), textCell(fmt.Sprint(frame, ".png")))
		case values == nil:
			cells = append(cells, cell{})
		case part.Kind == observe.Fields:
			cells = append(cells, textCell(string(values[i].Bytes)))
		default:
			cells = append(cells, blobCell(values[i].Bytes))
		}
	}
	return cells
}

func bytesOfRow(row observe.Row) int {
	const bytesOfInputs = pad.MaxPlayers * pad.MaxBytes
	bytes := bytesOfInputs * len(row.Inputs)
	for _, value := range slices.Concat(row.Truth, row.Seen) {
		bytes += len(value.Bytes) + 2*len(value.Picture.BGR555) + 4*len(value.Picture.RGB888)
	}
	return bytes
}

// observed is a source under way. Each of its groups arrives on a channel of its own, so that they stay in order.
type observed struct {
	id     string
	groups chan chan *rowGroup
	// warnings are set before groups is closed.
	warnings []string
}

// writeObservations plays and encodes on every core. The file does not depend on how many there are.
func (e *exporter) writeObservations() error {
	o := *e.Observations
	o.Players, o.Wide = max(o.Players, e.summaries.widest.Players, pad.MinPlayers), o.Wide || e.summaries.widest.InputWords > 1
	t := newObservedTable(o)
	about, err := t.about()
	if err != nil {
		return err
	}
	file, err := e.create(filepath.Join(e.Out, t.name+parquetSuffix))
	if err != nil {
		return err
	}
	w, cores := newParquetWriter(file, t.table, about...), runtime.GOMAXPROCS(0)
	group, ctx := errgroup.WithContext(e.ctx)
	sources, encoders := make(chan *observed, cores-1), make(chan struct{}, cores)
	group.Go(func() error {
		defer close(sources)
		return o.Each(ctx, func(source observe.Source) error {
			s := &observed{id: source.ID, groups: make(chan chan *rowGroup, max(groupsAhead, cores))}
			if err := send(ctx, sources, s); err != nil {
				return err
			}
			group.Go(func() error { return t.play(ctx, source, s, group, encoders) })
			return nil
		})
	})
	group.Go(func() error { return e.writeGroups(w, sources) })
	if err := group.Wait(); err != nil {
		return err
	}
	return w.close()
}

func (t *observedTable) play(ctx context.Context, source observe.Source, s *observed, workers *errgroup.Group, encoders chan struct{}) (err error) {
	defer close(s.groups)
	var rows []observe.Row
	var bytes int
	flush := func() error {
		encoded, batch := make(chan *rowGroup, 1), rows
		if rows, bytes = nil, 0; len(batch) == 0 {
			return nil
		}
		if err := send(ctx, s.groups, encoded); err != nil {
			return err
		}
		if err := send(ctx, encoders, struct{}{}); err != nil {
			close(encoded)
			return err
		}
		workers.Go(func() error {
			defer func() { close(encoded); <-encoders }()
			group, err := t.encode(source.ID, batch)
			if err == nil {
				encoded <- group
			}
			return err
		})
		return nil
	}
	s.warnings, err = source.Play(ctx, func(row observe.Row) error {
		if rows, bytes = append(rows, row), bytes+bytesOfRow(row); bytes < observedGroupBytes {
			return nil
		}
		return flush()
	})
	if err != nil {
		return fmt.Errorf("%s: %w", source.ID, err)
	}
	return flush()
}

// writeGroups passes over a group that failed, since its own goroutine reports that.
func (e *exporter) writeGroups(w *parquetWriter, sources <-chan *observed) error {
	var empty []string
	for s := range sources {
		before := e.result.Observations
		for encoded := range s.groups {
			if group := <-encoded; group != nil {
				e.result.Observations += group.rows
				if err := w.writeGroup(group); err != nil {
					return err
				}
			}
		}
		for _, warning := range s.warnings {
			if !slices.Contains(e.result.Warnings, warning) {
				e.warnf("%s", warning)
			}
		}
		if e.result.Observations == before {
			empty = append(empty, s.id)
		}
		if e.result.Observed++; e.Progress != nil {
			e.Progress(e.result.Observed)
		}
	}
	if len(empty) > 0 {
		e.warnf("%d of the %d have no observation, as %s, since they are no longer than the %d frames between two", len(empty), e.result.Observed, empty[0], e.Observations.Plan.Every)
	}
	return nil
}

func send[T any](ctx context.Context, to chan<- T, value T) error {
	select {
	case to <- value:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

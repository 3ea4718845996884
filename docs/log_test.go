package docs

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/session/udp"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// documented reads the page's tables. A row's first cell names objects, and its
// second has each of their fields between backticks.
func documented() written {
	row, quoted := regexp.MustCompile(`(?m)^\| ([^|]+) \| ([^|]+) \|\r?$`), regexp.MustCompile("`([^`]+)`")
	page := written{}
	for _, cells := range row.FindAllStringSubmatch(logPage, -1) {
		for _, object := range quoted.FindAllStringSubmatch(cells[1], -1) {
			for _, field := range quoted.FindAllStringSubmatch(cells[2], -1) {
				page.add(object[1], field[1])
			}
		}
	}
	return page
}

// written is the fields that the program writes, by heading.
type written map[string]map[string]bool

func (w written) add(heading, field string) {
	if w[heading] == nil {
		w[heading] = map[string]bool{}
	}
	w[heading][field] = true
}

// addStruct adds a type's JSON fields, and those of the objects in it under their own names.
func (w written) addStruct(heading string, object reflect.Type) {
	for object.Kind() == reflect.Pointer || object.Kind() == reflect.Slice || object.Kind() == reflect.Array {
		object = object.Elem()
	}
	if object.Kind() != reflect.Struct {
		return
	}
	for _, field := range reflect.VisibleFields(object) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			w.add(heading, name)
			if heading == "capacity" { // its from1 and from2 are not the profile's
				name = heading
			}
			w.addStruct(name, field.Type)
		}
	}
}

// addMatch adds the fields of a match's two logs, whose records no struct spells out.
func (w written) addMatch(t *testing.T, more ...string) {
	game := fixtures.Must(games.Open(sim.Source{Kind: sim.Arena}))
	job := session.Job{Job: spec.Job{Game: game, Spec: spec.New(game, 150)}, Folder: t.TempDir(), Events: true, Timings: true}
	for _, setting := range append([]string{
		"profile=combined", "bot=masher,fighter", "input-delay=1/3@50", "prediction-limit=3",
		"phase=start=1s,duration=200ms,loss=100%", "packets=true", "visual=true",
	}, more...) {
		name, value, _ := strings.Cut(setting, "=")
		if err := job.Spec.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	fixtures.Must(session.Run(t.Context(), job))
	for _, file := range []string{rundir.Events, rundir.Timings} {
		w.addLines(t, file, fixtures.Must(os.ReadFile(filepath.Join(job.Folder, file))))
	}
}

func (w written) addLines(t *testing.T, file string, compressed []byte) {
	for line := range strings.Lines(string(fixtures.Must(zstd.DecodeTo(nil, compressed)))) {
		var record map[string]json.RawMessage
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			t.Fatal(err)
		}
		for field := range record {
			if common := field == "type" || field == "peer" || field == "time_ns"; common || file == rundir.Timings {
				w.add(file, field)
			} else {
				w.add(strings.Trim(string(record["type"]), `"`), field)
			}
		}
	}
}

// addSession adds the fields of format 2, from a record of each type that has new ones.
func (w written) addSession(t *testing.T) {
	var log bytes.Buffer
	writer := fixtures.Must(telemetry.NewWriter(&log, telemetry.Header{Shape: telemetry.Shape{Players: 3, InputWords: 1}}))
	for kind, link := range map[telemetry.Type]int{
		telemetry.TypeFrame: 2, telemetry.TypeRollback: 2, telemetry.TypeStall: 2, telemetry.TypeCompare: 2, telemetry.TypePacket: 2,
		telemetry.TypeLink: 2, telemetry.TypeLeave: 2, telemetry.TypeReturn: 2, telemetry.TypeSkip: 0, telemetry.TypeJoin: 0, telemetry.TypeResync: 0,
	} {
		if err := writer.Emit(&telemetry.Record{Type: kind, Peer: 1, Link: link, Depth: 1, Words: make([]uint16, 3), Behind: 1}); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	w.addLines(t, rundir.Events, log.Bytes())
}

// addNetcode adds the fields that another netcode's records have.
func (w written) addNetcode(t *testing.T) {
	var log bytes.Buffer
	writer := fixtures.Must(telemetry.NewWriter(&log, telemetry.Header{}))
	if err := errors.Join(
		writer.Emit(&telemetry.Record{Type: telemetry.TypeFrame, Peer: 1, Work: 1, IdleSince: 1}),
		writer.Emit(&telemetry.Record{Type: telemetry.TypeStall, Peer: 1, IdleSince: 1}), writer.Close(),
	); err != nil {
		t.Fatal(err)
	}
	w.addLines(t, rundir.Events, log.Bytes())
}

func TestTheLogPageListsEveryFieldAndNoOther(t *testing.T) {
	page, fields := documented(), written{}
	for _, name := range figure.Names() {
		page.add("peers", name)
	}
	fields.addStruct("header", reflect.TypeFor[telemetry.Header]())
	fields.addStruct("config", reflect.TypeFor[udp.Config]())
	fields.addStruct(rundir.Summary, reflect.TypeFor[udp.Result]())
	fields.addMatch(t)
	fields.addMatch(t, "timeout=100ms")
	fields.addSession(t)
	fields.addNetcode(t)
	for kind := telemetry.TypeStart; kind.String() != ""; kind++ {
		if fields[kind.String()] == nil {
			t.Errorf("no match of this test has a %s record", kind)
		}
	}
	// A phase shares its table with the path that it changes.
	for _, path := range []string{"from1", "from2"} {
		for field := range fields["phase"] {
			fields.add(path, field)
		}
	}
	fields["phase"] = fields["from1"]

	for heading, names := range fields {
		for name := range names {
			if !page[heading][name] {
				t.Errorf("log.md lacks %s under %q", name, heading)
			}
		}
	}
	for heading, names := range page {
		for name := range names {
			if !fields[heading][name] {
				t.Errorf("log.md lists %s under %q, which nothing writes", name, heading)
			}
		}
	}
}

func TestTheDictionaryDefinesEveryFigure(t *testing.T) {
	for _, f := range figure.All() {
		if !strings.Contains(Telemetry, "| `"+f.Name+"` | "+f.Unit+" |") || !strings.Contains(Telemetry, f.Meaning) {
			t.Errorf("the dictionary lacks %s", f.Name)
		}
	}
}

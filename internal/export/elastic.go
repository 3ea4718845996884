package export

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/store"
)

// DefaultIndex is where the documents of a bulk file go unless Options say otherwise.
const DefaultIndex = "snesbench"

const (
	bulkFile    = "bulk.ndjson"
	bulkSuffix  = ".ndjson"
	mappingFile = "mapping.json"
	idBytes     = 10
	// typeField says which table a document is a row of.
	typeField = "type"
)

// indexName is within what both engines allow, and needs no escaping in JSON or a URL.
var indexName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`)

// CheckIndex refuses a name that an index cannot have.
func CheckIndex(name string) error {
	const maxBytes = 255
	if !indexName.MatchString(name) || len(name) > maxBytes {
		return fmt.Errorf("%q cannot name an index: use lower-case letters, digits, dots, hyphens and underscores, and begin with a letter or digit", name)
	}
	return nil
}

func writeMapping(out io.Writer, tables []table) error {
	type property struct {
		Type string `json:"type"`
	}
	type mappings struct {
		Meta       map[string]int      `json:"_meta"`
		Dynamic    string              `json:"dynamic"`
		Properties map[string]property `json:"properties"`
	}
	types := map[kind]string{text: "keyword", integer: "long", unsigned: "unsigned_long", decimal: "double", boolean: "boolean"}
	properties := map[string]property{typeField: {types[text]}}
	for _, t := range tables {
		for _, c := range t.columns {
			properties[c.name] = property{types[c.kind]}
		}
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(map[string]mappings{"mappings": {map[string]int{formatKey: tablesFormat}, "strict", properties}})
}

// appendFields adds cells to a JSON object that already has a member.
func appendFields(object []byte, columns []column, row []cell) []byte {
	for i, c := range row {
		if c.kind == null {
			continue
		}
		object = append(append(append(object, `,"`...), columns[i].name...), `":`...)
		if c.kind == text {
			quoted, _ := json.Marshal(c.text) // a string cannot fail
			object = append(object, quoted...)
		} else {
			object = c.appendPlain(object)
		}
	}
	return object
}

// writeBulk writes a run's documents. An index cannot join, so each event carries its run's settings.
func (e *exporter) writeBulk(out io.Writer, l *layout, run *store.Run) error {
	// Loading a run twice replaces its documents, and another run of the same name does not.
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(run); err != nil {
		return err
	}
	action := fmt.Sprintf(`{"index":{"_index":"%s","_id":"%x-`, e.Index, hash.Sum(nil)[:idBytes])
	settings := appendFields(nil, columnsOf(l.settings), appendCells(nil, l.settings, subject{Run: run}))

	var lines []byte
	var number int64
	return l.eachRow(e.ctx, run, func(place int, row []cell) error {
		t := &l.tables[place]
		lines = strconv.AppendInt(append(lines[:0], action...), number, 10)
		lines = append(append(append(lines, "\"}}\n"+`{"`+typeField+`":"`...), t.record...), '"')
		if place < firstEventTable {
			lines = appendFields(lines, t.columns, row)
		} else {
			lines = appendFields(append(lines, settings...), t.columns[1:], row[1:])
		}
		lines = append(lines, "}\n"...)
		number++
		_, err := out.Write(lines)
		return err
	})
}

func (e *exporter) writeElastic() error {
	l, path := newLayout(e.summaries), e.pathOf(bulkFile, bulkSuffix)
	bulk, err := e.create(path)
	if err != nil {
		return err
	}
	stem := strings.TrimSuffix(path, bulkFile)
	if stem == path {
		stem = path[:len(path)-len(bulkSuffix)] + "."
	}
	mapping, err := e.create(stem + mappingFile)
	if err != nil {
		return err
	}
	if err := writeMapping(mapping, l.tables); err != nil {
		return err
	}
	return e.eachRun(func(run *store.Run) error { return e.writeBulk(bulk, l, run) })
}

package export

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strconv"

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
			if other, seen := properties[c.name]; seen && t.isOfLinks() && other.Type != types[c.kind] {
				return fmt.Errorf("an index cannot hold %s as an axis of the runs and as a column of the links: export them apart", c.name)
			}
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

// documents writes those of one run or link. Loading it twice replaces them, and another of the same name does not.
type documents struct {
	out    io.Writer
	action string
	number int64
	lines  []byte
}

func newDocuments[T any](out io.Writer, index string, identity T) (*documents, error) {
	hash := sha256.New()
	err := json.NewEncoder(hash).Encode(identity)
	return &documents{out: out, action: fmt.Sprintf(`{"index":{"_index":"%s","_id":"%x-`, index, hash.Sum(nil)[:idBytes])}, err
}

// write takes a row. Settings, if there are any, stand in place of its first cell.
func (d *documents) write(t *table, settings []byte, row []cell) error {
	lines := strconv.AppendInt(append(d.lines[:0], d.action...), d.number, 10)
	lines = append(append(append(lines, "\"}}\n"+`{"`+typeField+`":"`...), t.record...), '"')
	if settings == nil {
		lines = appendFields(lines, t.columns, row)
	} else {
		lines = appendFields(append(lines, settings...), t.columns[1:], row[1:])
	}
	d.lines, d.number = append(lines, "}\n"...), d.number+1
	_, err := d.out.Write(d.lines)
	return err
}

// writeBulk writes a run's documents. An index cannot join, so each event carries its run's settings.
func (e *exporter) writeBulk(out io.Writer, l *layout, run *store.Run) error {
	bulk, err := newDocuments(out, e.Index, run)
	if err != nil {
		return err
	}
	settings := appendFields(nil, columnsOf(l.settings), appendCells(nil, l.settings, subject{Run: run}))
	return l.eachRow(e.ctx, run, func(place int, row []cell) error {
		if place < firstEventTable {
			return bulk.write(&l.tables[place], nil, row)
		}
		return bulk.write(&l.tables[place], settings, row)
	})
}

func (e *exporter) writeElastic() error {
	l, path := newLayout(e.summaries), e.pathOf(bulkFile, bulkSuffix)
	bulk, err := e.create(path)
	if err != nil {
		return err
	}
	mapping, err := e.create(beside(path, bulkFile, mappingFile))
	if err != nil {
		return err
	}
	if err := writeMapping(mapping, append(l.tables, e.linkTables()...)); err != nil {
		return err
	}
	if err := e.eachRun(func(run *store.Run) error { return e.writeBulk(bulk, l, run) }); err != nil {
		return err
	}
	return e.writeLinksBulk(bulk)
}

package export

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"io"
	"path"
	"path/filepath"

	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/dataset"
	"github.com/snesbench/snesbench/internal/store/linklog"
	"github.com/snesbench/snesbench/internal/store/rundir"
)

// What an export gains from the records of `snesbench link`.

const (
	linkDirectionsName = "link_directions"
	linkPacketsName    = "link_packets"
)

// The places of their tables.
const (
	linkDirections = iota
	linkPackets
)

func (t table) isOfLinks() bool { return t.name == linkDirectionsName || t.name == linkPacketsName }

// direction is one way of a link, over all of its clients.
type direction struct {
	link    *linklog.Summary
	from    int
	figures *linklog.Direction
}

func measured(value *float64) cell {
	if value == nil {
		return cell{}
	}
	return decimalCell(*value)
}

func directionFields() []field[direction] {
	fields := []field[direction]{
		count("from_side", func(d direction) int { return d.from }),
		newField("transport", text, "", func(d direction) cell { return textCell(d.link.Transport) }),
		newField("profile", text, "", func(d direction) cell { return textCell(d.link.Profile) }),
		newField("seed", unsigned, "", func(d direction) cell { return unsignedCell(d.link.Seed) }),
		newField("outcome", text, "", func(d direction) cell { return textCell(d.link.Outcome) }),
		newField("duration_s", decimal, "", func(d direction) cell { return decimalCell(d.link.DurationS) }),
		count("client_count", func(d direction) int { return d.link.ClientCount }),
	}
	for _, f := range linklog.Figures() {
		if f.Decimals == 0 {
			fields = append(fields, count(f.Name, func(d direction) int64 { return int64(*f.Of(d.figures)) }))
		} else {
			fields = append(fields, newField(f.Name, decimal, "", func(d direction) cell { return measured(f.Of(d.figures)) }))
		}
	}
	return append(fields,
		newField("trusted", boolean, "", func(d direction) cell { return booleanCell(d.link.Trusted) }),
		newField("lateness_p99_ms", decimal, "", func(d direction) cell { return measured(d.link.LatenessP99MS) }),
		newField("lateness_max_ms", decimal, "", func(d direction) cell { return measured(d.link.LatenessMaxMS) }),
		count("own_drops", func(d direction) int64 { return d.link.OwnDrops }))
}

func linkPacketFields() []field[*linklog.Record] {
	type packet = *linklog.Record
	ifSent := func(name string, of func(packet) int64) field[packet] {
		return newField(name, integer, "", func(p packet) cell {
			if !p.Sent() {
				return cell{}
			}
			return integerCell(of(p))
		})
	}
	return []field[packet]{
		count("client", func(p packet) int { return p.Client }),
		count("from_side", func(p packet) int { return p.From }), // FROM is a word of SQL's
		count("seq", func(p packet) int64 { return p.Sequence }),
		count("time_ns", func(p packet) int64 { return int64(p.Time) }),
		count("bytes", func(p packet) int { return p.Bytes }),
		newField("fate", text, "", func(p packet) cell { return textCell(p.Fate) }),
		ifSent("delay_ns", func(p packet) int64 { return int64(p.Delay) }),
		ifSent("late_ns", func(p packet) int64 { return int64(p.Late) }),
		count("retransmissions", func(p packet) int { return p.Retransmissions }),
	}
}

func allLinkTables() []table {
	return []table{
		linkDirections: {linkDirectionsName, "link_direction", append([]column{runIDColumn}, columnsOf(directionFields())...)},
		linkPackets:    {linkPacketsName, "link_packet", append([]column{runIDColumn}, columnsOf(linkPacketFields())...)},
	}
}

// linkTables has none if the set has no links.
func (e *exporter) linkTables() []table {
	if len(e.set.Links) == 0 {
		return nil
	}
	return allLinkTables()
}

// eachLinkRow gives a link's rows, each valid during the call, with its table's place.
func (e *exporter) eachLinkRow(link *store.Link, write func(table int, row []cell) error) error {
	row, packets := []cell{textCell(link.Name)}, linkPacketFields()
	_, summary, err := link.Read(e.ctx, func(r *linklog.Record) error {
		if r.Type != linklog.TypePacket {
			return nil
		}
		row = appendCells(row[:1], packets, r)
		return write(linkPackets, row)
	})
	e.noteDoubts(link, &summary)
	for i, figures := range []*linklog.Direction{&summary.From1, &summary.From2} {
		if err == nil {
			err = write(linkDirections, appendCells(row[:1], directionFields(), direction{&summary, i + 1, figures}))
		}
	}
	return err
}

func (e *exporter) noteDoubts(link *store.Link, summary *linklog.Summary) {
	for _, doubt := range summary.Doubts() {
		e.warnf("%s: %s", link.Name, doubt)
	}
}

func (e *exporter) eachRowOfLinks(write func(table int, row []cell) error) error {
	for _, link := range e.set.Links {
		if err := e.eachLinkRow(link, write); err != nil {
			return err
		}
	}
	return nil
}

func (e *exporter) writeLinksCSV(path string) error {
	file, err := e.create(path)
	if err != nil {
		return err
	}
	out := csv.NewWriter(file)
	_ = out.Write(namesOf(allLinkTables()[linkDirections].columns)) // a failure stays in out.Error
	err = e.eachRowOfLinks(func(table int, row []cell) error {
		if table != linkDirections {
			return nil
		}
		return out.Write(csvLine(row))
	})
	out.Flush()
	return cmp.Or(err, out.Error())
}

func (e *exporter) writeLinksParquet() error {
	if len(e.set.Links) == 0 {
		return e.removeTables(allLinkTables())
	}
	var writers []*parquetWriter
	for _, t := range allLinkTables() {
		file, err := e.create(filepath.Join(e.Out, t.name+parquetSuffix))
		if err != nil {
			return err
		}
		writers = append(writers, newParquetWriter(file, t))
	}
	if err := e.eachRowOfLinks(func(table int, row []cell) error { return writers[table].write(row) }); err != nil {
		return err
	}
	return cmp.Or(writers[linkDirections].close(), writers[linkPackets].close())
}

func (e *exporter) writeLinksBulk(out io.Writer) error {
	tables := e.linkTables()
	for _, link := range e.set.Links {
		_, summary, err := link.Read(e.ctx, nil)
		if err != nil {
			return err
		}
		bulk, err := newDocuments(out, e.Index, map[string]linklog.Summary{link.Name: summary})
		if err != nil {
			return err
		}
		if err := e.eachLinkRow(link, func(table int, row []cell) error { return bulk.write(&tables[table], nil, row) }); err != nil {
			return err
		}
	}
	return nil
}

func (p *packer) addLinks() error {
	for _, link := range p.set.Links {
		_, summary, err := link.Read(p.ctx, nil)
		if err != nil {
			return err
		}
		p.noteDoubts(link, &summary)
		text, err := json.MarshalIndent(summary, "", "  ")
		if err != nil {
			return err
		}
		folder := path.Join(dataset.LinksFolder, link.Name)
		if err := cmp.Or(p.archive.AddFile(path.Join(folder, rundir.LinkLog), link.Path), p.archive.Add(path.Join(folder, rundir.Summary), append(text, '\n'))); err != nil {
			return err
		}
		p.manifest.Links = append(p.manifest.Links, link.Name)
	}
	return nil
}

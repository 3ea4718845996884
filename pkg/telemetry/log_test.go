package telemetry

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/rs/zerolog"
	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/pkg/clock"
)

// oneOfEach has every type of record, each with all its fields.
func oneOfEach(n int, sum uint64, word uint16, text string) []Record {
	big, rtt, inputs := int64(n)<<20, time.Duration(n)*time.Microsecond, Inputs{word, ^word}
	records := []Record{
		{Type: TypeStart, InputDelay: n, Tick: rtt},
		{Type: TypeFrame, Frame: n, Depth: n % 99, RTT: rtt, Inputs: inputs},
		{Type: TypeRollback, Frame: n, AtFrame: n + 2, Depth: 2, RTT: rtt, Rerun: []Inputs{inputs, {1, 2}}},
		{Type: TypeStall, Frame: n},
		{Type: TypeConfirm, Frame: n, Inputs: inputs},
		{Type: TypeChecksum, Frame: n, Checksum: sum, Chips: []ChipSum{{"wram", ^sum}, {"apu" + text, 1}}},
		{Type: TypeCompare, Frame: n, Checksum: sum, Remote: ^sum},
		{Type: TypeDelay, Frame: n, InputDelay: n + 1},
		{Type: TypeTotals, Totals: Totals{big, big + 1, big + 2, big + 3, big + 4, big + 5, big + 6, big + 7, rtt}},
		{Type: TypePacket, Packet: Packet{big, n, text, rtt}},
		{Type: TypeVisual, Frame: n, WrongPixels: n + 1, Pixels: n + 2},
	}
	for i := range records {
		records[i].Peer, records[i].Time = 1+i%2, clock.Time(big)
	}
	return append(records, Record{Type: TypeEnd, Time: clock.Time(big), Outcome: Completed, Frame: n, Checksum: sum, Reason: text})
}

func write(t rapid.TB, records []Record) []byte {
	var log bytes.Buffer
	w, err := NewWriter(&log, Header{Game: "test", Seed: 1<<64 - 1, Config: []byte(`{"a": {"build": 1}}`)})
	for i := 0; err == nil && i < len(records); i++ {
		err = w.Emit(&records[i])
	}
	if err != nil || w.Close() != nil {
		t.Fatal("cannot write:", err)
	}
	return log.Bytes()
}

func read(log []byte) (records []Record, err error) {
	r, err := NewReader(bytes.NewReader(log))
	if err != nil {
		return nil, err
	}
	defer r.Close()
	err = r.Each(SinkFunc(func(record *Record) error {
		records = append(records, *record)
		return nil
	}))
	return records, err
}

func TestRecordsComeBackAsWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := oneOfEach(rapid.IntRange(0, 1<<30).Draw(t, "n"), rapid.Uint64().Draw(t, "sum"),
			rapid.Uint16().Draw(t, "word"), rapid.String().Draw(t, "text"))
		if got, err := read(write(t, want)); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%v\n got %+v\nwant %+v", err, got, want)
		}
	})
}

func TestATruncatedLogGivesItsWholeRecords(t *testing.T) {
	var want []Record
	for frame := range 3500 {
		want = append(want, Record{Type: TypeConfirm, Peer: 1, Frame: frame, Inputs: Inputs{uint16(frame * frame)}})
	}
	log := write(t, append(want, Record{Type: TypeEnd, Outcome: Timeout}))
	plain, _ := zstd.DecodeTo(nil, log)
	for _, whole := range [][]byte{log, plain} {
		most := 0
		for tenths := 1; tenths < 10; tenths += 2 {
			got, err := read(whole[:len(whole)*tenths/10])
			if !errors.Is(err, ErrTruncated) || len(got) > 0 && !reflect.DeepEqual(got, want[:len(got)]) {
				t.Fatalf("%d tenths give %d records and %v", tenths, len(got), err)
			}
			most = len(got)
		}
		if most < len(want)/2 {
			t.Errorf("nine tenths of the log give only %d records", most)
		}
	}
}

func TestReadingOddLogs(t *testing.T) {
	const header, end = `{"type":"header","format":1}` + "\n", `{"type":"end","outcome":"timeout"}`
	for log, want := range map[string]string{
		header + "\r\n" + end: "",
		header + `{"type":"future","frame":"any"}` + "\n" + `{"type":"stall","peer":1,"new":[]}` + "\n" + end: "",
		"":                                       "empty",
		"PK\x03\x04 an archive":                  "not a log",
		end:                                      "not a header",
		`{"type":"header","seed":"","format":7}`: "has format 7",
		`{"type":"header","format":"1"}`:         "format is not a whole number",
		header + "{oops\n" + end:                 "line 2",
		header + "{}\n" + end:                    "line 2: the record has no type",
		header + end + "\n" + end:                "line 3 comes after the end",
		header + `{"type":"stall","peer":3}`:     "peer is 3",
		header + `{"type":"rollback","peer":1,"depth":2000000000}`: "depth is",
		header + `{"type":"checksum","peer":1,"checksum":"xyz"}`:   "hex digits",
	} {
		if _, err := read([]byte(log)); (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gives %v, want %q", log, err, want)
		}
	}
}

func TestARecordOfTheWrongShapeIsDamage(t *testing.T) {
	plain, _ := zstd.DecodeTo(nil, write(t, oneOfEach(1, 2, 3, "")))
	lines := strings.SplitAfter(string(plain), "\n")
	field := regexp.MustCompile(`,"(\w+)":(\[.*\]|\{.*\}\B|[^,}]+)`)
	for i, line := range lines[1:] {
		changes := []string{}
		for _, at := range field.FindAllStringSubmatchIndex(strings.TrimSuffix(line, "}\n"), -1) {
			if line[at[2]:at[3]] == "chips" { // a game need not have any
				continue
			}
			changes = append(changes, line[:at[0]]+line[at[1]:])
			for _, value := range []string{"null", "[1]", "[1,2,3]", "[1,null]", "[[1,2,3]]", "[[1]]", "[null]", "1.5", "{}"} {
				changes = append(changes, line[:at[4]]+value+line[at[5]:])
			}
		}
		if short := strings.Replace(line, `checksum":"0`, `checksum":"`, 1); short != line {
			changes = append(changes, short)
		}
		for _, changed := range changes {
			log := strings.Replace(string(plain), line, changed, 1)
			if _, err := read([]byte(log)); !strings.Contains(fmt.Sprint(err), fmt.Sprint("damaged: line ", i+2)) {
				t.Errorf("%s gives %v", changed, err)
			}
		}
	}
}

func TestFieldsMayComeInAnyOrderAndSpacing(t *testing.T) {
	plain, _ := zstd.DecodeTo(nil, write(t, nil))
	got, err := read(append(plain, `{"inputs": [1, 2, 3], "type": "future"}
{"frame" : 4, "inputs" : [ 1 , 2 ], "note": null, "peer": 1, "time_ns": 5, "type": "confirm"}`...))
	if want := []Record{{Type: TypeConfirm, Peer: 1, Time: 5, Frame: 4, Inputs: Inputs{1, 2}}}; !errors.Is(err, ErrTruncated) || !reflect.DeepEqual(got, want) {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestAHostsZerologSettingsDoNotReachTheLog(t *testing.T) {
	records := oneOfEach(1, 2, 3, "x")
	want := write(t, records)
	defer zerolog.SetGlobalLevel(zerolog.GlobalLevel())
	defer func(name string) { zerolog.LevelFieldName = name }(zerolog.LevelFieldName)
	for _, level := range []zerolog.Level{zerolog.PanicLevel, zerolog.Disabled, math.MaxInt8} {
		for _, zerolog.LevelFieldName = range []string{"level", "type", ""} {
			zerolog.SetGlobalLevel(level)
			if !bytes.Equal(write(t, records), want) {
				t.Errorf("the level %v, named %q, changes the log", level, zerolog.LevelFieldName)
			}
		}
	}
}

func TestDigestIgnoresTheBuildAlone(t *testing.T) {
	log := write(t, oneOfEach(1, 2, 3, "x"))
	plain, _ := zstd.DecodeTo(nil, log)
	build := bytes.LastIndex(plain, []byte(`,"build":`))
	bare := slices.Concat(plain[:build], plain[bytes.IndexByte(plain, '\n')-1:])
	want := fmt.Sprintf("%x", sha256.Sum256(bare))
	for _, same := range [][]byte{log, bare, bytes.Replace(plain, []byte(`"arch":"`), []byte(`"arch":"other`), 1)} {
		if got, err := Digest(bytes.NewReader(same)); got != want {
			t.Errorf("digest %s (%v), want %s", got, err, want)
		}
	}
	if got, _ := Digest(bytes.NewReader(write(t, oneOfEach(1, 2, 4, "x")))); got == want {
		t.Error("another input leaves the digest as it was")
	}
}

type smallDisk struct{ free int }

func (d *smallDisk) Write(data []byte) (int, error) {
	if d.free -= len(data); d.free < 0 {
		return 0, syscall.ENOSPC
	}
	return len(data), nil
}

func TestAFullDiskIsAnError(t *testing.T) {
	w, _ := NewWriter(&smallDisk{2000}, Header{})
	var err error
	for frame := 0; err == nil && frame < 100_000; frame++ {
		err = w.Emit(&Record{Type: TypeStall, Peer: 1, Frame: frame})
	}
	if closeErr := w.Close(); !errors.Is(err, syscall.ENOSPC) || !errors.Is(closeErr, syscall.ENOSPC) {
		t.Errorf("a long log gives %v, and then %v", err, closeErr)
	}
	w, _ = NewWriter(&smallDisk{}, Header{})
	if err := w.Close(); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("a short log gives %v", err)
	}
}

func TestALogOfFormat1StillOpens(t *testing.T) {
	log, err := os.ReadFile("testdata/format1.jsonl.zst")
	if err != nil {
		t.Fatal(err)
	}
	records, err := read(log)
	var fold Summarizer
	for i := range records {
		err = errors.Join(err, fold.Emit(&records[i]))
	}
	s := fold.Summary()
	got := fmt.Sprint(s.Outcome, " ", s.Frames, s.FinalChecksum, s.Peers[0].Rollbacks, s.Peers[1].RTTMS, s.Peers[1].WrongFrames)
	if want := "completed 60 8aff35bdce14fb89 2 82.701 5"; err != nil || got != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}

func FuzzReader(f *testing.F) {
	log := write(f, oneOfEach(1, 2, 3, "x"))
	plain, _ := zstd.DecodeTo(nil, log)
	f.Add(log)
	f.Add(plain)
	f.Fuzz(func(t *testing.T, log []byte) {
		records, _ := read(log)
		var fold Summarizer
		for i := range records {
			if err := fold.Emit(&records[i]); err != nil {
				t.Fatalf("the reader passed a record that the summary refuses: %v", err)
			}
		}
		fold.Summary()
	})
}

func BenchmarkEmit(b *testing.B) {
	w, _ := NewWriter(io.Discard, Header{})
	defer w.Close()
	record := Record{Type: TypeFrame, Peer: 1, Depth: 3, RTT: time.Second / 12}
	for b.Loop() {
		record.Frame++
		record.Time += 16_639_263
		_ = w.Emit(&record)
	}
}

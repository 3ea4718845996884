package verify

import (
	"bytes"
	"encoding/gob"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/external"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// sight is all that a program tells of a state.
type sight struct {
	Hash   uint64
	Fields []external.Field
}

func see(instance sim.Instance) (s sight, err error) {
	if s.Hash, err = instance.Checksum(sim.Live); err == nil {
		program, _ := sim.Optional[*external.Instance](instance)
		s.Fields, err = program.Listing()
	}
	return s, err
}

func (s sight) equals(other sight) bool {
	return s.Hash == other.Hash && (slices.Equal(s.Fields, other.Fields) || external.DiffFields(s.Fields, other.Fields) == nil)
}

// diary keeps the sight of every frame, since a nondeterministic run cannot be
// played again to get them. One frame is much like the last, so they pack well.
type diary struct {
	packed  bytes.Buffer
	packer  *zstd.Encoder
	entries *gob.Encoder
}

func newDiary() *diary {
	d := new(diary)
	d.packer, _ = zstd.NewWriter(&d.packed, zstd.WithEncoderConcurrency(1)) // only a bad option fails
	d.entries = gob.NewEncoder(d.packer)
	return d
}

func (d *diary) write(r *runner, _ int) error {
	seen, err := see(r.instance)
	if err != nil {
		return err
	}
	return d.entries.Encode(seen)
}

func (d *diary) finish() error { return d.packer.Close() }

// read gives the sights in turn.
func (d *diary) read() (next func() (sight, error), done func()) {
	unpacked, _ := zstd.NewReader(bytes.NewReader(d.packed.Bytes()), zstd.WithDecoderConcurrency(1))
	entries := gob.NewDecoder(unpacked)
	return func() (s sight, err error) {
		err = entries.Decode(&s)
		return s, err
	}, unpacked.Close
}

// A parting is the first state of a run that is not the plain run's. As an error it ends the run.
type parting struct {
	cause     Cause
	frame     int
	sides     [2]string
	want, got sight
}

func (p *parting) Error() string { return string(p.cause) }

func (p *parting) fields() []sim.Difference { return external.DiffFields(p.want.Fields, p.got.Fields) }

func (p *parting) differences() []sim.Difference {
	if fields := p.fields(); fields != nil {
		return fields
	}
	return []sim.Difference{{Field: "the hash", A: telemetry.Checksum(p.want.Hash).String(), B: telemetry.Checksum(p.got.Hash).String()}}
}

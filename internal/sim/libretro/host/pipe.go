package host

import (
	"bufio"
	"encoding/binary"
	"encoding/gob"
	"io"
	"math"
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// Pipe is one end of the connection between two processes of one program. A
// message is a length and that many bytes of a batch or its reply, or a length
// of zero and a gob. Batches are packed by hand because each meets cold caches,
// where reflection would cost 3% of a frame.
type Pipe struct {
	in      *bufio.Reader
	out     *bufio.Writer
	decoder *gob.Decoder
	encoder *gob.Encoder
	sent    []byte
	got     unpacker
}

// NewPipe buffers both directions.
func NewPipe(in io.Reader, out io.Writer) *Pipe {
	const bufferBytes = 16 << 10
	p := &Pipe{in: bufio.NewReaderSize(in, bufferBytes), out: bufio.NewWriterSize(out, bufferBytes)}
	p.decoder, p.encoder = gob.NewDecoder(p.in), gob.NewEncoder(p.out)
	return p
}

func (p *Pipe) pack(numbers ...int64) {
	for _, number := range numbers {
		p.sent = binary.AppendVarint(p.sent, number)
	}
}

func bit(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

// send writes what was packed, or the message as a gob if nothing was.
func send[Message Request | Reply](p *Pipe, message *Message) (err error) {
	// The writer keeps its first error for Flush.
	_, _ = p.out.Write(binary.AppendUvarint(p.out.AvailableBuffer(), uint64(len(p.sent))))
	if _, _ = p.out.Write(p.sent); len(p.sent) == 0 {
		err = p.encoder.Encode(message)
	}
	if p.sent = p.sent[:0]; err != nil {
		return err
	}
	return p.out.Flush()
}

// receive returns what is to be unpacked, or nil if the message came as a gob.
func receive[Message Request | Reply](p *Pipe, message *Message) (unpacker, error) {
	length, err := binary.ReadUvarint(p.in)
	switch {
	case err != nil:
		return nil, err
	case length == 0:
		*message = *new(Message)
		return nil, p.decoder.Decode(message)
	case length > 2*maxSoundBytes: // a core has written over the host's memory
		return nil, io.ErrUnexpectedEOF
	}
	p.got = slices.Grow(p.got[:0], int(length))[:length]
	_, err = io.ReadFull(p.in, p.got)
	return p.got, err
}

type unpacker []byte

func (u *unpacker) next() int64 {
	number, size := binary.Varint(*u)
	*u = (*u)[max(size, 0):]
	return number
}

// parts are the names of the chips that a reply can hold.
var parts = []string{StatePart, RAMPart}

// Call sends a request and waits for its reply, whose outcomes and sound last
// until the next call.
func (p *Pipe) Call(request *Request, reply *Reply) error {
	for i, op := range request.Ops {
		if p.pack(int64(op.Kind), bit(op.Shown), int64(op.Slot)); op.Kind == rollback.OpAdvance {
			for _, word := range request.Rows[i] {
				p.pack(int64(word))
			}
		}
	}
	if err := send(p, request); err != nil {
		return err
	}
	u, err := receive(p, reply)
	if u == nil || err != nil {
		return err
	}
	*reply = Reply{
		Outcomes: reply.Outcomes[:0], AskedPads: uint8(u.next()), StateSize: int(u.next()), Shown: u.next() == 1,
		Picture: Layout{int(u.next()), int(u.next()), PixelFormat(u.next()), u.next() == 1},
		Timing:  Timing{math.Float64frombits(uint64(u.next())), math.Float64frombits(uint64(u.next()))},
	}
	for range request.Ops {
		outcome := sim.Outcome{Took: time.Duration(u.next()), Checksum: uint64(u.next())}
		for range u.next() {
			outcome.Chips = append(outcome.Chips, sim.ChipSum{Name: parts[u.next()], Checksum: uint64(u.next())})
		}
		reply.Outcomes = append(reply.Outcomes, outcome)
	}
	reply.Data = u
	return nil
}

func (p *Pipe) readRequest(request *Request) error {
	u, err := receive(p, request)
	if u == nil || err != nil {
		return err
	}
	for *request = (Request{Verb: Run, Ops: request.Ops[:0], Rows: request.Rows[:0]}); len(u) > 0; {
		op, row := rollback.Op{Kind: rollback.OpKind(u.next()), Shown: u.next() == 1, Slot: int(u.next())}, sim.Inputs{}
		if op.Kind == rollback.OpAdvance {
			for player := range row {
				row[player] = uint16(u.next())
			}
		}
		request.Ops, request.Rows = append(request.Ops, op), append(request.Rows, row)
	}
	return nil
}

func (p *Pipe) writeReply(reply *Reply) error {
	if len(reply.Outcomes) > 0 && reply.Failure == "" {
		picture := reply.Picture
		p.pack(int64(reply.AskedPads), int64(reply.StateSize), bit(reply.Shown), int64(picture.Width), int64(picture.Height), int64(picture.Format), bit(picture.Repeated))
		p.pack(int64(math.Float64bits(reply.Timing.FPS)), int64(math.Float64bits(reply.Timing.SampleRate)))
		for _, outcome := range reply.Outcomes {
			p.pack(int64(outcome.Took), int64(outcome.Checksum), int64(len(outcome.Chips)))
			for _, chip := range outcome.Chips {
				p.pack(int64(slices.Index(parts, chip.Name)), int64(chip.Checksum))
			}
		}
		p.sent = append(p.sent, reply.Data...)
	}
	return send(p, reply)
}

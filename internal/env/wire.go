package env

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/pad"
)

// protocol rises when a client of the last version would misread a message.
const protocol = 1

// A message is its kind, the length of its body in 32 bits, and the body. Numbers are little-endian.
const (
	headerBytes     = 5
	maxRequestBytes = 256 * files.MiB
)

// The kinds of message.
const (
	requestOrders = 'O'
	requestJSON   = 'J'

	answerHello   = 'H'
	answerResult  = 'R'
	answerBytes   = 'B'
	answerError   = 'E'
	answerWarning = 'W'
	answerLog     = 'L'
)

// How a result says that an episode has ended.
const (
	endingTerminated = 1
	endingTruncated  = 2
)

// The kinds of order.
const (
	orderNone = iota
	orderStep
	orderReset
)

// An order is what one machine is to do. It has a pad for each agent.
type order struct {
	kind, seed uint64
	pads       pad.Row
}

const orderBytes = 8 + 8 + 2*pad.MaxPlayers

func decodeOrders(orders []order, body []byte) error {
	if len(body) != len(orders)*orderBytes {
		return fmt.Errorf("the orders for %d machines have %d bytes, not %d", len(orders), len(body), len(orders)*orderBytes)
	}
	for i := range orders {
		o, bytes := &orders[i], body[i*orderBytes:]
		o.kind, o.seed = binary.LittleEndian.Uint64(bytes), binary.LittleEndian.Uint64(bytes[8:])
		for agent := range o.pads {
			o.pads[agent] = binary.LittleEndian.Uint16(bytes[16+2*agent:])
		}
		if o.kind > orderReset {
			return fmt.Errorf("%d is not a kind of order", o.kind)
		}
	}
	return nil
}

func appendMessage(to []byte, kind byte, body []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(append(to, kind), uint32(len(body))), body...)
}

// endMessage makes all that follows the header at start its body.
func endMessage(messages []byte, start int) []byte {
	binary.LittleEndian.PutUint32(messages[start+1:], uint32(len(messages)-start-headerBytes))
	return messages
}

// readRequest gives io.EOF only between messages.
func readRequest(from io.Reader, buffer []byte) (kind byte, body []byte, err error) {
	header := slices.Grow(buffer[:0], headerBytes)[:headerBytes]
	if _, err := io.ReadFull(from, header); err != nil {
		return 0, nil, err
	}
	kind, length := header[0], binary.LittleEndian.Uint32(header[1:])
	if kind != requestOrders && kind != requestJSON || length > maxRequestBytes {
		return 0, nil, fmt.Errorf("% x does not begin a request of up to %d MiB: this command is for the Python package, or another client of its protocol",
			header, maxRequestBytes/files.MiB)
	}
	body = slices.Grow(header[:0], int(length))[:length]
	if _, err = io.ReadFull(from, body); err != nil {
		return 0, nil, fmt.Errorf("a request is cut short: %v", err) //nolint:errorlint // it must not pass for the end of the input
	}
	return kind, body, nil
}

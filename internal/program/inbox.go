package program

import (
	"bytes"
	"io"
	"sync"
)

// maxUnread is how much a program may write while the lab is still writing to it.
const maxUnread = 4 << 20

// inbox takes a program's output as it comes, so that neither side waits for the
// other to read.
type inbox struct {
	lock    sync.Mutex
	changed sync.Cond
	unread  bytes.Buffer
	// flood is called when both sides would wait for ever.
	flood                    func()
	writing, flooded, closed bool
}

func newInbox(flood func()) *inbox {
	in := &inbox{flood: flood}
	in.changed.L = &in.lock
	return in
}

func (in *inbox) fill(from io.Reader) {
	defer in.close()
	chunk := make([]byte, 64<<10)
	for {
		n, err := from.Read(chunk)
		if !in.add(chunk[:n]) || err != nil {
			return
		}
	}
}

func (in *inbox) add(data []byte) (open bool) {
	in.lock.Lock()
	defer in.lock.Unlock()
	in.unread.Write(data)
	in.changed.Broadcast()
	in.checkFlood()
	for in.unread.Len() > maxUnread && !in.closed {
		in.changed.Wait()
	}
	return !in.closed
}

func (in *inbox) checkFlood() {
	if in.writing && in.unread.Len() > maxUnread && !in.flooded {
		in.flooded = true
		in.flood()
	}
}

func (in *inbox) setWriting(writing bool) {
	in.lock.Lock()
	defer in.lock.Unlock()
	in.writing = writing
	in.checkFlood()
}

func (in *inbox) hasFlooded() bool {
	in.lock.Lock()
	defer in.lock.Unlock()
	return in.flooded
}

func (in *inbox) close() {
	in.lock.Lock()
	defer in.lock.Unlock()
	in.closed = true
	in.changed.Broadcast()
}

// Read gives io.EOF once the inbox is closed and empty.
func (in *inbox) Read(into []byte) (int, error) {
	in.lock.Lock()
	defer in.lock.Unlock()
	for in.unread.Len() == 0 && !in.closed {
		in.changed.Wait()
	}
	in.changed.Broadcast()
	return in.unread.Read(into)
}

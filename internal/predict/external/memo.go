package external

import (
	"sync"

	"github.com/zeebo/xxh3"
)

// history is a hash of all the words that a stream has seen.
type history [16]byte

func (h history) after(word uint16) history {
	return xxh3.Hash128(append(h[:], byte(word>>8), byte(word))).Bytes()
}

// maxMemoBytes is about how large a memo grows. Later guesses are asked for each time.
const maxMemoBytes = 256 << 20

// memo keeps the guesses that followed each history. A nil memo keeps none.
type memo struct {
	lock    sync.RWMutex
	guesses map[history][]uint16
	bytes   int
}

func (m *memo) recall(h history) []uint16 {
	if m == nil {
		return nil
	}
	m.lock.RLock()
	defer m.lock.RUnlock()
	return m.guesses[h]
}

func (m *memo) keep(h history, guesses []uint16) {
	if m == nil {
		return
	}
	const entryBytes = 64
	m.lock.Lock()
	defer m.lock.Unlock()
	old, known := m.guesses[h]
	if len(guesses) <= len(old) || m.bytes >= maxMemoBytes {
		return
	}
	if m.guesses[h], m.bytes = guesses, m.bytes+2*(len(guesses)-len(old)); !known {
		m.bytes += entryBytes
	}
}

package host

import (
	"encoding/binary"
	"fmt"
	"sync"
	"unsafe"
)

const (
	stereoBytes = 4
	// maxSoundBytes, minutes of sound in one frame, stops a core that runs away.
	maxSoundBytes = 64 << 20
)

// media is a frame's picture and sound.
type media struct {
	// enabled is what the core is told; shown is whether its output is kept.
	enabled, shown bool

	// lock is for cores that deliver from threads of their own.
	lock    sync.Mutex
	format  PixelFormat
	shared  []byte
	layout  Layout
	sound   []byte
	failure error
}

func (m *media) connect(c *core) {
	c.setVideoRefresh(callback(m.video))
	c.setAudioSampleBatch(callback(m.samples))
	c.setAudioSample(callback(m.sample))
}

func (m *media) begin(shown, enabled bool) {
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.shown, m.enabled = shown, enabled; shown {
		m.sound, m.layout.Repeated = m.sound[:0], true
	}
}

func (m *media) end() error {
	m.lock.Lock()
	defer m.lock.Unlock()
	m.shown, m.enabled = false, true
	return m.failure
}

// video keeps a copy, since the core's buffer lasts only for the call. No
// pixels mean the same picture again.
func (m *media) video(pixels unsafe.Pointer, width, height uint32, pitch uintptr) uintptr {
	m.lock.Lock()
	defer m.lock.Unlock()
	if pixels == nil || !m.shown {
		return 0
	}
	if uint64(width)*uint64(height) > uint64(len(m.shared)/m.format.Bytes()) {
		m.failure = fmt.Errorf("drew %d by %d pixels, over the limit of %d MiB a picture", width, height, PictureBytes>>20)
		return 0
	}
	row := int(width) * m.format.Bytes()
	for y := range int(height) {
		copy(m.shared[y*row:], unsafe.Slice((*byte)(unsafe.Add(pixels, uintptr(y)*pitch)), row))
	}
	m.layout = Layout{Width: int(width), Height: int(height), Format: m.format}
	return 0
}

func (m *media) samples(data *byte, count uintptr) uintptr {
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.shown && data != nil && count <= uintptr(maxSoundBytes-len(m.sound))/stereoBytes {
		m.sound = append(m.sound, unsafe.Slice(data, count*stereoBytes)...)
	}
	return count
}

func (m *media) sample(left, right int16) uintptr {
	var pair [stereoBytes]byte
	binary.NativeEndian.PutUint16(pair[:], uint16(left))
	binary.NativeEndian.PutUint16(pair[2:], uint16(right))
	return m.samples(&pair[0], 1)
}

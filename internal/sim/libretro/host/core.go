package host

import (
	"cmp"
	"fmt"
	"unsafe"
)

const apiVersion = 1

// core holds the library's functions.
type core struct {
	apiVersion          func() uint32
	setEnvironment      func(callback uintptr)
	setVideoRefresh     func(callback uintptr)
	setAudioSample      func(callback uintptr)
	setAudioSampleBatch func(callback uintptr)
	setInputPoll        func(callback uintptr)
	setInputState       func(callback uintptr)
	setPortDevice       func(port, device uint32)
	getSystemInfo       func(*systemInfo)
	getSystemAVInfo     func(*systemAVInfo)
	getRegion           func() uint32
	getMemoryData       func(id uint32) unsafe.Pointer
	getMemorySize       func(id uint32) uintptr
	init, reset         func()
	// run is called without reflection, since it is called each frame.
	run           uintptr
	loadGame      func(*gameInfo) bool
	serializeSize func() uintptr
	serialize     func(data *byte, size uintptr) bool
	unserialize   func(data *byte, size uintptr) bool
}

// systemInfo is retro_system_info.
type systemInfo struct {
	name, version, extensions  *byte
	needFullpath, blockExtract bool
}

// systemAVInfo is retro_system_av_info. The geometry is not needed, since each
// picture brings its own.
type systemAVInfo struct {
	_      [4]uint32
	_      float32
	timing Timing
}

// gameInfo is retro_game_info.
type gameInfo struct {
	path, data *byte
	size       uintptr
	_          *byte
}

// gameInfoExt is retro_game_info_ext.
type gameInfoExt struct {
	fullPath, _, _, dir, name, ext, _, data *byte
	size                                    uintptr
	_, persistentData                       bool
}

func find(library uintptr, name string, address *uintptr) (err error) {
	if *address, err = findSymbol(library, "retro_"+name); err != nil {
		return fmt.Errorf("is not a libretro core: it lacks retro_%s", name)
	}
	return nil
}

func bind[Function any](library uintptr, name string, function *Function) error {
	var address uintptr
	err := find(library, name, &address)
	if err == nil {
		bindAddress(function, address)
	}
	return err
}

func (c *core) load(path string) error {
	lib, err := openLibrary(path)
	if err != nil {
		return fmt.Errorf("cannot be loaded (%w); it must be a shared library built for this system", err)
	}
	err = cmp.Or(
		bind(lib, "api_version", &c.apiVersion), bind(lib, "set_environment", &c.setEnvironment),
		bind(lib, "set_video_refresh", &c.setVideoRefresh), bind(lib, "set_audio_sample", &c.setAudioSample),
		bind(lib, "set_audio_sample_batch", &c.setAudioSampleBatch), bind(lib, "set_input_poll", &c.setInputPoll),
		bind(lib, "set_input_state", &c.setInputState), bind(lib, "set_controller_port_device", &c.setPortDevice),
		bind(lib, "get_system_info", &c.getSystemInfo), bind(lib, "get_system_av_info", &c.getSystemAVInfo),
		bind(lib, "get_region", &c.getRegion), bind(lib, "get_memory_data", &c.getMemoryData),
		bind(lib, "get_memory_size", &c.getMemorySize), bind(lib, "init", &c.init), bind(lib, "reset", &c.reset),
		find(lib, "run", &c.run), bind(lib, "load_game", &c.loadGame), bind(lib, "serialize_size", &c.serializeSize),
		bind(lib, "serialize", &c.serialize), bind(lib, "unserialize", &c.unserialize),
	)
	if err == nil && c.apiVersion() != apiVersion {
		err = fmt.Errorf("speaks version %d of libretro, and snesbench version %d", c.apiVersion(), apiVersion)
	}
	return err
}

// memory is the core's own, not a copy, and nil if the core does not show it.
func (c *core) memory(id int) []byte {
	data, size := c.getMemoryData(uint32(id)), c.getMemorySize(uint32(id))
	if data == nil || size > MaxStateBytes {
		return nil
	}
	return unsafe.Slice((*byte)(data), size)
}

// goString copies a C string, which may be null.
func goString(text *byte) string {
	length := 0
	for text != nil && *(*byte)(unsafe.Add(unsafe.Pointer(text), length)) != 0 {
		length++
	}
	return string(unsafe.Slice(text, length))
}

// bytePointer is for an address outside Go's heap.
func bytePointer(address uintptr) *byte { return *(**byte)(unsafe.Pointer(&address)) }

// cStrings keeps alive every string handed to the core, which may hold on to it.
type cStrings map[string]*byte

func (c cStrings) of(text string) *byte {
	if c[text] == nil {
		c[text] = &append([]byte(text), 0)[0]
	}
	return c[text]
}

// until visits a C array up to the first element that visit refuses.
func until[Element any](element *Element, visit func(*Element) bool) {
	for element != nil && visit(element) {
		element = (*Element)(unsafe.Add(unsafe.Pointer(element), unsafe.Sizeof(*element)))
	}
}

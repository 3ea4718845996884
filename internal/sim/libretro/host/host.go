package host

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// host is the front end of one core.
type host struct {
	core          core
	path, scratch string
	setup         Setup
	library       Library
	strings       cStrings
	options       options
	media         media
	// askedPads has a bit for each of more than two pads that the core has read.
	askedPads        uint8
	namedPads        int
	taps             multitaps
	content          gameInfoExt
	logger           uintptr
	frameTime        func(microseconds int64)
	frameMicros      int64
	timing           Timing
	quirks           Quirks
	wantsGPU, exited bool

	slots     sim.Slots[snapshot]
	live      snapshot
	stateSize int
	// use is that of the state that the core is handling, and askedUse whether it cared.
	use      stateUse
	askedUse bool
}

func (h *host) open(path string, setup Setup) (*Library, error) {
	if err := h.core.load(path); err != nil {
		return nil, err
	}
	h.path, h.setup, h.strings, h.logger = path, setup, cStrings{}, callback(logLine)
	h.options = options{given: setup.Options, declared: map[string]option{}}
	h.media.enabled = true
	var info systemInfo
	h.core.getSystemInfo(&info)
	h.library = Library{
		Name: goString(info.name), Version: strings.TrimSpace(goString(info.version)),
		Extensions: strings.FieldsFunc(strings.ToLower(goString(info.extensions)), func(r rune) bool { return r == '|' }),
		NeedsPath:  info.needFullpath, OpensArchives: info.blockExtract,
	}
	h.core.setEnvironment(callback(func(command uint32, data unsafe.Pointer) uintptr {
		if h.environment(command, data) {
			return 1
		}
		return 0
	}))
	return &h.library, nil
}

// regionPAL is RETRO_REGION_PAL.
const regionPAL = 1

func (h *host) start(path string, data []byte, twoPorts bool) (*Started, error) {
	game, err := h.offer(path, data)
	if err != nil {
		return nil, err
	}
	h.core.init()
	h.media.connect(&h.core)
	connectPads(&h.core)
	if h.setup.Players > consolePorts {
		h.core.setInputState(callback(h.tappedInputState))
	}
	if !h.core.loadGame(game) {
		if h.wantsGPU {
			return nil, errors.New("needs OpenGL or Vulkan, which snesbench lacks; choose its software renderer with --core-option")
		}
		return nil, fmt.Errorf("refused the content (it takes: %s); if it needs a BIOS, give the folder with --core-system", strings.Join(h.library.Extensions, ", "))
	}
	devices, err := h.taps.devices(h.setup.Players, twoPorts)
	if err != nil {
		return nil, err
	}
	for port, device := range devices {
		h.core.setPortDevice(uint32(port), device)
	}
	var av systemAVInfo
	h.core.getSystemAVInfo(&av)
	if h.timing = av.timing; h.frameMicros == 0 && h.timing.FPS > 0 {
		h.frameMicros = int64(float64(time.Second/time.Microsecond) / h.timing.FPS)
	}
	changed, err := h.options.changed()
	if err == nil {
		err = h.awaitState()
	}
	ramSize := len(h.core.memory(SystemRAM))
	if err == nil && h.setup.RAMOnly && ramSize == 0 {
		err = errors.New("does not show its RAM, so --checksum-ram has nothing to cover; use --checksum-exclude")
	}
	return &Started{
		Timing: h.timing, Quirks: h.quirks, PAL: h.core.getRegion() == regionPAL, RAMSize: ramSize, NamedPads: h.namedPads, PortEach: len(devices) > consolePorts,
		Options: changed, OptionKeys: slices.Sorted(maps.Keys(h.options.declared)),
	}, err
}

// offer lays the content out as the core wants it. Content that is in no file of
// its own has a bare name for its path, and gets a file in the scratch folder.
func (h *host) offer(path string, data []byte) (*gameInfo, error) {
	if path == "" {
		return nil, nil
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(h.scratch, path)
		if err := os.WriteFile(path, data, 0o600); err != nil {
			return nil, err
		}
	}
	if h.library.NeedsPath {
		data = nil
	}
	ext := filepath.Ext(path)
	h.content = gameInfoExt{
		fullPath: h.strings.of(path), dir: h.strings.of(filepath.Dir(path)),
		name: h.strings.of(strings.TrimSuffix(filepath.Base(path), ext)), ext: h.strings.of(strings.ToLower(strings.TrimPrefix(ext, "."))),
		data: unsafe.SliceData(data), size: uintptr(len(data)), persistentData: true,
	}
	return &gameInfo{path: h.content.fullPath, data: h.content.data, size: h.content.size}, nil
}

// maxInitialFrames is how long a core may take to become able to save.
const maxInitialFrames = 600

// awaitState refuses a core that cannot save, and takes one that says it will be
// able to as far as that frame.
func (h *host) awaitState() error {
	err := h.save(&h.live, forRollback)
	for frame := 0; err != nil && h.quirks&MustInitialize != 0 && frame < maxInitialFrames; frame++ {
		if err := h.advance(sim.Inputs{}, true); err != nil {
			return err
		}
		err = h.save(&h.live, forRollback)
	}
	if err != nil {
		return fmt.Errorf("%w, which rollback needs; if it lacks a BIOS, give the folder with --core-system", err)
	}
	return nil
}

func (h *host) run(ops []rollback.Op, rows []sim.Inputs, reply *Reply) (err error) {
	for i, op := range ops {
		var outcome sim.Outcome
		began := time.Now()
		switch op.Kind {
		case rollback.OpSave:
			err = h.saveSlot(op.Slot)
		case rollback.OpLoad:
			err = h.loadSlot(op.Slot)
		case rollback.OpChecksum:
			outcome, err = h.checksum(op.Slot)
		case rollback.OpAdvance:
			err = h.advance(rows[i], op.Shown)
			if op.Shown {
				reply.Shown, reply.Picture, reply.Data = true, h.media.layout, h.media.sound
			}
		}
		if err != nil {
			return err
		}
		outcome.Took = time.Since(began)
		reply.Outcomes = append(reply.Outcomes, outcome)
	}
	return nil
}

func (h *host) advance(inputs sim.Inputs, shown bool) error {
	for port, word := range inputs {
		pads[port] = bits.Reverse16(word & pad.Buttons)
	}
	h.media.begin(shown, shown || h.setup.DrawAll)
	if inputs[0]&pad.Console != 0 {
		h.core.reset() // libretro has no power switch
	}
	if h.frameTime != nil {
		h.frameTime(h.frameMicros)
	}
	callAddress(h.core.run)
	var exit error
	if h.exited {
		exit = errors.New("asked to shut down")
	}
	return cmp.Or(exit, h.media.end())
}

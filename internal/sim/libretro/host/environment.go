package host

import (
	"cmp"
	"fmt"
	"os"
	"unsafe"
)

// The commands of retro_environment_t that get an answer.
const (
	envGetCanDupe             = 3
	envSetMessage             = 6
	envShutdown               = 7
	envSetPerformanceLevel    = 8
	envGetSystemDirectory     = 9
	envSetPixelFormat         = 10
	envSetInputDescriptors    = 11
	envSetHWRender            = 14
	envGetVariable            = 15
	envSetVariables           = 16
	envGetVariableUpdate      = 17
	envSetSupportNoGame       = 18
	envGetLibretroPath        = 19
	envSetFrameTimeCallback   = 21
	envGetDeviceCapabilities  = 24
	envGetLogInterface        = 27
	envGetCoreAssetsDirectory = 30
	envGetSaveDirectory       = 31
	envSetSystemAVInfo        = 32
	envSetControllerInfo      = 35
	envSetGeometry            = 37
	envGetLanguage            = 39
	envSetQuirksOld           = 44
	envGetAudioVideoEnable    = 47 | envExperimental
	envGetInputBitmasks       = 51 | envExperimental
	envGetCoreOptionsVersion  = 52
	envSetCoreOptions         = 53
	envSetCoreOptionsIntl     = 54
	envSetCoreOptionsDisplay  = 55
	envGetInputMaxUsers       = 61
	envGetGameInfoExt         = 66
	envSetCoreOptionsV2       = 67
	envSetCoreOptionsV2Intl   = 68
	envGetSavestateContext    = 72 | envExperimental
	envSetQuirks              = 87

	envExperimental = 0x10000
)

const (
	enableVideoAndAudio    = 1<<0 | 1<<1
	useFastSavestates      = 1 << 2
	contextNormal          = 0
	contextRollbackNetplay = 3
	coreOptionsVersion     = 2
	languageEnglish        = 0
)

// frameTimeCallback is retro_frame_time_callback.
type frameTimeCallback struct {
	function  uintptr
	reference int64
}

// put writes an answer where the core asked for it.
func put[Value any](data unsafe.Pointer, value Value) bool {
	*(*Value)(data) = value
	return true
}

// environment answers the core. Nothing that it says depends on the host's
// clock or speed.
func (h *host) environment(command uint32, data unsafe.Pointer) bool {
	switch command {
	case envSetPerformanceLevel, envSetGeometry, envSetCoreOptionsDisplay:
		return true
	case envGetInputBitmasks: // cores look at the result, at *data, or at both
		return data == nil || put(data, true)
	case envGetAudioVideoEnable: // without data, these two ask only whether they exist
		return data == nil || put(data, h.enableFlags())
	case envGetSavestateContext:
		return data == nil || put(data, h.savestateContext())
	case envShutdown:
		h.exited = true
		return true
	case envSetHWRender:
		h.wantsGPU = true
		return false
	}
	return data != nil && (h.tell(command, data) || h.hear(command, data))
}

// enableFlags promises a fast state only during the call that handles one, since
// a core that remembered the promise would apply it to a file too.
func (h *host) enableFlags() (flags int32) {
	h.askedUse = true
	if h.media.enabled {
		flags = enableVideoAndAudio
	}
	if h.use == forRollback {
		flags |= useFastSavestates
	}
	return flags
}

func (h *host) savestateContext() int32 {
	if h.askedUse = true; h.use == forDisk {
		return contextNormal
	}
	return contextRollbackNetplay
}

// tell answers the commands by which the core asks.
func (h *host) tell(command uint32, data unsafe.Pointer) bool {
	switch command {
	case envGetVariableUpdate:
		return put(data, false)
	case envGetVariable:
		asked := (*variable)(data)
		value, known := h.options.value(goString(asked.key))
		if asked.value = nil; known {
			asked.value = h.strings.of(value)
		}
		return known
	case envGetCanDupe:
		return put(data, true)
	case envGetSystemDirectory, envGetCoreAssetsDirectory:
		return put(data, h.strings.of(cmp.Or(h.setup.System, h.scratch)))
	case envGetSaveDirectory: // empty each time, so that no run starts from another's saves
		return put(data, h.strings.of(h.scratch))
	case envGetLibretroPath:
		return put(data, h.strings.of(h.path))
	case envGetDeviceCapabilities:
		return put[uint64](data, 1<<deviceJoypad)
	case envGetInputMaxUsers:
		return put(data, uint32(h.setup.Players))
	case envGetLogInterface:
		return put(data, h.logger)
	case envGetLanguage:
		return put[uint32](data, languageEnglish)
	case envGetCoreOptionsVersion:
		return put[uint32](data, coreOptionsVersion)
	case envGetGameInfoExt:
		return h.content.fullPath != nil && put(data, &h.content)
	}
	return false
}

// hear takes the commands by which the core declares.
func (h *host) hear(command uint32, data unsafe.Pointer) bool {
	switch command {
	case envSetPixelFormat:
		format := *(*PixelFormat)(data)
		if format > RGB565 {
			return false
		}
		h.media.format = format
	case envSetInputDescriptors:
		h.namedPads = countPads((*inputDescriptor)(data))
	case envSetControllerInfo:
		h.taps = readMultitaps((*controllerInfo)(data))
	case envSetMessage:
		fmt.Fprintln(os.Stderr, goString(*(**byte)(data)))
	case envSetSupportNoGame:
		h.library.NeedsNoContent = *(*bool)(data)
	case envSetFrameTimeCallback:
		if given := (*frameTimeCallback)(data); given.function != 0 {
			bindAddress(&h.frameTime, given.function)
			h.frameMicros = given.reference
		}
	case envSetQuirks, envSetQuirksOld:
		h.quirks = *(*Quirks)(data) & knownQuirks
		put(data, h.quirks|FrontVariableSize)
	case envSetSystemAVInfo:
		timing := (*systemAVInfo)(data).timing
		if !timing.Playable() || !(timing.SampleRate >= 0 && timing.SampleRate <= maxSampleRate) {
			return false
		}
		h.timing = timing
	case envSetVariables:
		h.options.declareVariables((*variable)(data))
	case envSetCoreOptions:
		h.options.declareV1((*definitionV1)(data))
	case envSetCoreOptionsIntl: // the English set comes first
		h.options.declareV1(*(**definitionV1)(data))
	case envSetCoreOptionsV2:
		h.options.declareV2((*optionsV2)(data))
	case envSetCoreOptionsV2Intl:
		h.options.declareV2(*(**optionsV2)(data))
	default:
		return false
	}
	return true
}

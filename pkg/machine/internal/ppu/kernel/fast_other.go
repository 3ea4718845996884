//go:build !(amd64 || arm64) || purego

package kernel

const assembly, haveVectors, paletteInRows = false, false, false

// Without the assembly the calls to these are compiled away; they only have to exist.
var (
	decodeFast  = decodeGo
	unzipFast   = unzipGo
	overlayFast = overlayGo
	traceFast   = traceGo
	resolveFast = resolveGo
	blendFast   = blendGo
	dimFast     = dimGo
)

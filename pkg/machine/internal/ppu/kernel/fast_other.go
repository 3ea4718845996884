//go:build !amd64 || purego

package kernel

const haveAVX2 = false

// Without the assembly no Set asks for these; they only have to exist.
var (
	decodeFast  = decodeGo
	unzipFast   = unzipGo
	overlayFast = overlayGo
	traceFast   = traceGo
	resolveFast = resolveGo
	blendFast   = blendGo
	dimFast     = dimGo
)

package host

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
)

// logWarn is RETRO_LOG_WARN.
const logWarn = 2

// logLine is retro_log_printf_t. Warnings go to standard error, whose end the
// parent quotes when the core fails.
func logLine(level uint32, format *byte, a, b, c, d uintptr) uintptr {
	if level < logWarn {
		return 0
	}
	arguments := []uintptr{a, b, c, d}
	if runtime.GOOS == "darwin" && runtime.GOARCH == "arm64" {
		arguments = nil // variadic arguments are not in registers there
	}
	fmt.Fprintln(os.Stderr, strings.TrimSpace(expand(goString(format), arguments)))
	return 0
}

var conversion = regexp.MustCompile(`%([-+ #0-9]*)([.*0-9]*)([hlzjt]*)(.)`)

// expand is printf for strings and integers. After any other conversion, it is
// not known which argument comes next, so the rest stays as it is.
func expand(format string, arguments []uintptr) string {
	return conversion.ReplaceAllStringFunc(format, func(whole string) string {
		parts := conversion.FindStringSubmatch(whole)
		width, precision, wide, verb := "%"+parts[1], parts[2], strings.Trim(parts[3], "h") != "", parts[4]
		if verb == "%" {
			return verb
		}
		if len(arguments) == 0 || precision != "" || !strings.Contains("sdiuxXc", verb) {
			arguments = nil
			return whole
		}
		argument := arguments[0]
		arguments = arguments[1:]
		unsigned, signed := uint64(uint32(argument)), int64(int32(argument))
		if wide {
			unsigned, signed = uint64(argument), int64(argument)
		}
		switch verb {
		case "s":
			return fmt.Sprintf(width+verb, goString(bytePointer(argument)))
		case "d", "i":
			return fmt.Sprintf(width+"d", signed)
		case "u":
			verb = "d"
		}
		return fmt.Sprintf(width+verb, unsigned)
	})
}

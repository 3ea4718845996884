package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/pkg/impair"
)

// otherKeys are the settings that are not parameters of a profile.
const otherKeys = "sim, rom, region, load_state, sram, frames, duration, profile, netem, trace, trace_interval, " +
	"trace_one_way, phase, costs, bot, inputs, input_offset, protocol, input_delay, prediction_limit, predictor, " +
	"checksum_interval, save_interval, timeout, inject_desync, packets, visual, " +
	"core, core_option, core_system, core_timeout, core_draw_all, checksum_exclude, checksum_ram"

func isSetting(key string) bool {
	side, parameter, oneSided := strings.Cut(key, ".")
	if oneSided {
		return slices.Contains([]string{"from1", "from2", "peer1", "peer2"}, side) && slices.Contains(impair.Parameters(), parameter)
	}
	return slices.Contains(strings.Split(otherKeys, ", "), key) || slices.Contains(impair.Parameters(), key)
}

func unknownSetting(key string) error {
	return fmt.Errorf("unknown setting %q: use one of %s; or a link's %s", key, otherKeys, strings.Join(impair.Parameters(), ", "))
}

package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/sweep/recipe"
	"github.com/snesbench/snesbench/pkg/impair"
)

// resolve turns a cell's settings into a job. What is for one side alone is set last, so that it wins.
func resolve(resolver *spec.Resolver, settings recipe.Settings, labels []string) (session.Job, error) {
	var given spec.Settings
	for _, key := range slices.SortedFunc(maps.Keys(settings), func(x, y string) int {
		return cmp.Or(strings.Count(x, ".")-strings.Count(y, "."), cmp.Compare(x, y))
	}) {
		// An empty value is how an axis says "without".
		if settings[key] == "" || slices.Contains(labels, key) {
			continue
		}
		values := []string{settings[key]}
		if row, _ := spec.Find(key); row.Form == spec.Repeated {
			values = strings.Split(settings[key], spec.RepeatSeparator)
		}
		for _, value := range values {
			given = append(given, spec.Setting{Name: key, Value: strings.TrimSpace(value)})
		}
	}
	job, err := resolver.Match(given)
	if fault, ok := errors.AsType[*spec.Error](err); ok && severalNumbers.MatchString(fault.Value) {
		err = fmt.Errorf(`%w; write an axis as a list, [1, 2, 4], or as a range, "0..8 by 2"`, err)
	}
	return session.Job{Job: job}, err
}

// severalNumbers is an axis as people write one elsewhere: "1,2,4", "0-8", "0:8" or "1 2 4".
var severalNumbers = regexp.MustCompile(`^\d[\d.]*[%a-z]*([-,;: ]+\d[\d.]*[%a-z]*)+$`)

func isSetting(key string) bool {
	if side, parameter, oneSided := strings.Cut(key, "."); oneSided {
		return slices.Contains(recipe.Sides, side) && slices.Contains(impair.Parameters(), parameter)
	}
	_, known := spec.Find(key)
	return known || slices.Contains(impair.Parameters(), key)
}

// mayLabel reports whether an axis of named tables may have a key. It may have
// that of a setting which is newer than recipes, since a stored one might.
func mayLabel(key string) bool {
	const original = `sim rom region load_state sram frames duration profile netem trace trace_interval trace_one_way
		phase costs bot inputs input_offset protocol input_delay prediction_limit predictor checksum_interval save_interval
		timeout inject_desync packets visual core core_option core_system core_timeout core_draw_all checksum_exclude checksum_ram`
	row, isRow := spec.Find(key)
	if isRow && row.Topic != spec.Computers {
		return !slices.Contains(strings.Fields(original), key)
	}
	return !isSetting(key)
}

func unknownSetting(key string) error {
	var keys []string
	for _, row := range spec.Table() {
		keys = append(keys, row.Key())
	}
	parameters := slices.DeleteFunc(impair.Parameters(), func(name string) bool { return slices.Contains(keys, name) })
	return fmt.Errorf("unknown setting %q: use one of %s; or a link's %s", key, strings.Join(keys, ", "), strings.Join(parameters, ", "))
}

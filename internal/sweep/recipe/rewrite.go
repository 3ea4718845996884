package recipe

import (
	"maps"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/snesbench/snesbench/internal/files"
)

// Rewrite gives the recipe with each text put through change, in a fixed order.
// If any differs, the result has none of the recipe's comments or layout.
func (r *Recipe) Rewrite(change func(key, value string) string) ([]byte, error) {
	var document table
	if err := files.DecodeTOML(r.Text, &document); err != nil {
		return nil, err
	}
	changed := false
	var walk func(key string, value any) any
	walk = func(key string, value any) any {
		switch v := value.(type) {
		case string:
			value = change(keyName(key), v)
			changed = changed || value != v
		case []any:
			for i := range v {
				v[i] = walk(key, v[i])
			}
		case table:
			for _, inner := range slices.Sorted(maps.Keys(v)) {
				v[inner] = walk(inner, v[inner])
			}
		}
		return value
	}
	if walk("", document); !changed {
		return r.Text, nil
	}
	return toml.Marshal(document)
}

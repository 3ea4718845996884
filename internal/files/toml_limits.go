package files

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// The decoder's time and memory grow with the square of these, or its stack
// with them. The largest profile, with its 1,000 phases, stays below all of them.
const (
	maxKeyParts = 16
	maxNesting  = 32
	maxKeys     = 50_000
	maxNames    = 4000
)

// checkOutline refuses a document that is past those limits. It looks only at
// punctuation, and leaves every other fault to the decoder.
func checkOutline(text []byte) (keys int, err error) {
	var dots, nesting, wordStart int
	names := map[string]bool{}
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '=', ']': // either ends a key, and the second may end a list too
			names[string(bytes.TrimSpace(text[wordStart:at]))] = true
			fallthrough
		case '[', '{', ',', '\n':
			wordStart = at + 1
		}
		switch text[at] {
		case '#':
			comment, _, _ := bytes.Cut(text[at:], []byte("\n"))
			at += len(comment) - 1
		case '"', '\'':
			at += quotedLength(text[at:]) - 1
		case '.':
			dots++
		case '[', '{':
			if nesting++; nesting == 1 || text[at] == '{' {
				keys++
			}
		case ']', '}':
			nesting = max(nesting-1, 0)
		case '=':
			keys, dots = keys+1+dots, 0
		case ',', '\n':
			dots = 0
		}
		var problem string
		switch {
		case dots >= maxKeyParts:
			problem = fmt.Sprintf("a key has more than the limit of %d dotted parts; if it is text, put it in quotes", maxKeyParts)
		case nesting > maxNesting:
			problem = fmt.Sprintf("brackets nest deeper than the limit of %d", maxNesting)
		case keys > maxKeys:
			problem = fmt.Sprintf("the file has more than the limit of %d keys", maxKeys)
		case len(names) > maxNames:
			problem = fmt.Sprintf("the file has more than the limit of %d different keys", maxNames)
		default:
			continue
		}
		return keys, fmt.Errorf("line %d: %s", 1+bytes.Count(text[:at], []byte("\n")), problem)
	}
	return keys, nil
}

// quotedLength measures the string that text begins with, quotes included.
func quotedLength(text []byte) int {
	const longQuotes = 3
	quote := text[:1]
	if bytes.HasPrefix(text, bytes.Repeat(quote, longQuotes)) {
		quote = text[:longQuotes]
	}
	for at := len(quote); at < len(text); at++ {
		switch {
		case text[at] == '\\' && quote[0] == '"':
			at++
		case text[at] == '\n' && len(quote) == 1:
			return at
		case bytes.HasPrefix(text[at:], quote) && (len(quote) == 1 || !bytes.HasPrefix(text[at+1:], quote)):
			return at + len(quote)
		}
	}
	return len(text)
}

// quickWork bounds a document's keys times its bytes. The decoder goes over the
// whole text again for each key that it does not know, which past this takes too long.
const quickWork = 50_000_000

// findUnknownKey is the decoder's own check in linear time, without a line number.
func findUnknownKey[T any](text []byte) error {
	var document map[string]any
	if toml.Unmarshal(text, &document) != nil {
		return nil //nolint:nilerr // the decoder proper stops at the same fault, and explains it
	}
	if key := unknownKey(document, reflect.TypeFor[T]()); key != nil {
		return fmt.Errorf("unknown key %q", strings.Join(key, "."))
	}
	return nil
}

func unknownKey(value any, into reflect.Type) []string {
	for slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Array}, into.Kind()) {
		into = into.Elem()
	}
	elements, _ := value.([]any)
	for _, element := range elements {
		if key := unknownKey(element, into); key != nil {
			return key
		}
	}
	table, _ := value.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(table)) {
		field, known := fieldType(into, name)
		if !known {
			return []string{name}
		}
		if key := unknownKey(table[name], field); key != nil {
			return append([]string{name}, key...)
		}
	}
	return nil
}

// fieldType is what a key of a table is decoded into. Only a struct refuses a key.
func fieldType(table reflect.Type, key string) (_ reflect.Type, known bool) {
	switch table.Kind() {
	case reflect.Map:
		return table.Elem(), true
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(table) {
			name, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
			if named := name != "" || !field.Anonymous; named && name != "-" && field.IsExported() && strings.EqualFold(cmp.Or(name, field.Name), key) {
				return field.Type, true
			}
		}
		return nil, false
	}
	return table, true
}

// Package recipe reads the TOML file that describes a sweep. It knows the shape
// of a recipe; package sweep knows what the settings mean.
package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
)

// Format is the version of a recipe.
const Format = 1

// Recipe is a sweep as its author wrote it.
type Recipe struct {
	sweepdir.About
	// Text is the file, and Path where it is. Its own paths are relative to it.
	Text []byte
	Path string

	Figures      []string
	Requirements []figure.Requirement
	Grids        []Grid
	// Warnings say what is probably not meant.
	Warnings []string
}

// table is a TOML table, whose keys are too many and whose values too varied for a struct.
type table = map[string]any

// Read reads and checks a recipe, but opens none of the files that it names.
func Read(path string) (*Recipe, error) {
	text, err := files.Read(path, files.MaxTOML)
	if err != nil {
		return nil, err
	}
	r := &Recipe{Text: text, Path: path}
	if err := r.parse(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// Name is the file's name without its extension.
func (r *Recipe) Name() string {
	return strings.TrimSuffix(filepath.Base(r.Path), filepath.Ext(r.Path))
}

func (r *Recipe) parse() error {
	var document table
	if err := files.DecodeTOML(r.Text, &document); err != nil {
		return err
	}
	top, err := flatten(document)
	if err != nil {
		return err
	}
	if len(top) == 0 {
		return errors.New(`the recipe is empty: give it settings, as in profile = ["wifi", "cellular"]`)
	}
	if err := r.takeHeading(top); err != nil {
		return err
	}
	grids, err := gridTables(take(top, "grid"))
	if err != nil {
		return err
	}
	for i, own := range grids {
		grid, err := r.parseGrid(top, own)
		if err != nil && len(grids) > 1 {
			err = fmt.Errorf("grid %d: %w", i+1, err)
		}
		if err != nil {
			return err
		}
		r.Grids = append(r.Grids, grid)
	}
	return nil
}

// headingKeys describe the whole recipe, and so belong to no grid.
var headingKeys = []string{"format", "title", "description", "authors", "licence", "figures", "require", "grid"}

func (r *Recipe) takeHeading(top table) (err error) {
	lists := map[string][]string{}
	for _, key := range headingKeys[:len(headingKeys)-1] {
		if lists[key], err = texts(take(top, key)); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	joined := func(key string) string { return strings.Join(lists[key], " ") }
	if format := joined("format"); format != "" && format != fmt.Sprint(Format) {
		return fmt.Errorf("the recipe has format %s, and this snesbench reads format %d", format, Format)
	}
	r.About = sweepdir.About{
		Title: cmp.Or(joined("title"), "Untitled sweep"), Authors: lists["authors"], Licence: joined("licence"),
		Description: strings.ReplaceAll(joined("description"), "\r\n", "\n"),
	}
	for _, name := range lists["figures"] {
		f, err := figure.Named(name)
		if err != nil {
			return fmt.Errorf("figures: %w", err)
		}
		r.Figures = append(r.Figures, f.Name)
	}
	for _, text := range lists["require"] {
		requirement, err := figure.ParseRequirement(text)
		if err != nil {
			return fmt.Errorf("require: %q: %w", text, err)
		}
		r.Requirements = append(r.Requirements, requirement)
	}
	return nil
}

func take(t table, key string) any {
	value := t[key]
	delete(t, key)
	return value
}

// gridTables gives [grid] or each [[grid]]. Without either, the top of the file is the one grid.
func gridTables(value any) ([]table, error) {
	if value == nil {
		return []table{{}}, nil
	}
	var grids []table
	for _, item := range items(value) {
		grid, ok := item.(table)
		if !ok {
			return nil, errors.New("grid: start each grid with a line [[grid]]")
		}
		flat, err := flatten(grid)
		if err != nil {
			return nil, err
		}
		grids = append(grids, flat)
	}
	if grids == nil {
		return nil, errors.New("grid: the list is empty")
	}
	return grids, nil
}

var (
	synonyms = map[string]string{"license": "licence", "author": "authors"}
	// Sides are the tables of a profile, which TOML makes of a key such as from1.delay.
	Sides = []string{"from1", "from2", "peer1", "peer2"}
)

// keyName gives every spelling of a key one name.
func keyName(key string) string {
	name := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(key)), "-", "_")
	return cmp.Or(synonyms[name], name)
}

// flatten names each key as keyName does, and turns the table from1 into keys such as "from1.delay".
func flatten(t table) (table, error) {
	flat := table{}
	for _, key := range slices.Sorted(maps.Keys(t)) {
		entries := table{key: t[key]}
		if inner, ok := t[key].(table); ok && slices.Contains(Sides, keyName(key)) {
			entries = table{}
			for name, value := range inner {
				entries[key+"."+name] = value
			}
		}
		for spelling, value := range entries {
			name := keyName(spelling)
			if _, twice := flat[name]; twice {
				return nil, fmt.Errorf("%s is given twice", name)
			}
			flat[name] = value
		}
	}
	return flat, nil
}

package sweep

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store/dataset"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
)

// movedFolder takes the files that lie outside the recipe's folder.
const movedFolder = "files"

// relocation works out a Portable.
type relocation struct {
	sweepdir.Portable
	plan *Plan
	// moved has the new spelling of each name, places that of each path, and sources the path of each NamedFile.
	moved, places, sources map[string]string
	// taken is in lower case, which some file systems do not tell apart.
	taken map[string]bool
}

// keepPortable puts what the recipe names beside it, while it is still at hand.
func (p *Plan) keepPortable(w *sweepdir.Writer) error {
	r := relocation{plan: p, moved: map[string]string{}, places: map[string]string{}, sources: map[string]string{}, taken: map[string]bool{}}
	recipe, err := p.Recipe.Rewrite(func(key, value string) string {
		if startsProgram(key, value) && !slices.Contains(r.Programs, key) {
			r.Programs = append(r.Programs, key)
		}
		for _, name := range p.resolver.FileNames(key, value) {
			r.add(key, name)
		}
		return r.respell(key, value)
	})
	if err != nil || len(r.Files)+len(r.Programs) == 0 {
		return err
	}
	r.Renamed = map[string]map[string]string{}
	for _, axis := range p.Manifest.Axes {
		renamed := map[string]string{}
		for _, value := range axis.Values {
			if now := r.respell(axis.Name, value); now != value {
				renamed[value], r.Renamed[axis.Name] = now, renamed
			}
		}
	}
	return w.KeepPortable(&r.Portable, recipe, func(name string) string { return r.sources[name] })
}

func startsProgram(key, value string) bool {
	return strings.HasSuffix(key, "_cmd") && value != "" || key == "predictor" && strings.Contains(value, "exec:")
}

func kindOf(key string) sweepdir.FileKind {
	switch row, _ := spec.Find(key); {
	case row.Topic == spec.Core, key == "rom", key == "firmware":
		return sweepdir.GameFile
	case key == "load_state", key == "sram":
		return sweepdir.StateFile
	}
	return sweepdir.DataFile
}

func (r *relocation) add(key, name string) {
	source := name
	if !filepath.IsAbs(name) {
		source = filepath.Join(r.plan.resolver.Folder, name)
	}
	// A value that every grid overrides was never opened, and need not exist.
	if _, known := r.moved[name]; known || !slices.Contains(r.plan.Files, source) {
		return
	}
	// Two spellings of one path stay one file, since a log tells "A,A" from "A,B".
	if place, known := r.places[source]; known {
		r.moved[name] = place
		return
	}
	// A file keeps its last name, by which logs know it.
	place := filepath.ToSlash(filepath.Clean(name))
	if top, _, _ := strings.Cut(place, "/"); !filepath.IsLocal(name) || dataset.IsOwnName(top) || r.taken[strings.ToLower(place)] {
		place = path.Join(movedFolder, filepath.Base(source))
	}
	for n := 2; r.taken[strings.ToLower(place)]; n++ {
		place = path.Join(movedFolder, strconv.Itoa(n), filepath.Base(source))
	}
	if r.moved[name], r.taken[strings.ToLower(place)] = place, true; place == path.Clean(name) {
		r.moved[name] = name
	}
	r.places[source] = r.moved[name]
	if info, err := os.Stat(source); err == nil && info.IsDir() && key == "inputs" {
		place, source = path.Join(place, rundir.Events), filepath.Join(source, rundir.Events)
	}
	file := sweepdir.NamedFile{Name: place, Kind: kindOf(key)}
	if info, err := os.Stat(source); err == nil && info.Mode().IsRegular() {
		file.SHA256, _ = sweepdir.DigestFile(source) // without a digest it counts as missing
	}
	r.Files, r.sources[place] = append(r.Files, file), source
}

// respell puts the new names in a setting's value, and leaves the rest of it alone.
func (r *relocation) respell(key, value string) string {
	var done strings.Builder
	for _, name := range r.plan.resolver.FileNames(key, value) {
		if before, after, found := strings.Cut(value, name); found && r.moved[name] != "" {
			done.WriteString(before + r.moved[name])
			value = after
		}
	}
	return done.String() + value
}

// copyPortable gives a merged sweep what its slices kept.
func copyPortable(from *sweepdir.Folder, to *sweepdir.Writer) error {
	portable, err := from.Portable()
	if portable == nil {
		return err
	}
	recipe, err := files.Read(from.PortablePath(sweepdir.RecipeFile), files.MaxTOML)
	if err != nil {
		return err
	}
	return to.KeepPortable(portable, recipe, from.PortablePath)
}

package export

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/dataset"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
	"github.com/snesbench/snesbench/internal/sweep/recipe"
)

// addRecipe packs a sweep's recipe with the files that it names, so that it plays where it is unpacked.
func (p *packer) addRecipe(source *store.Source, part *dataset.Part) error {
	switch part.Recipe = sweepdir.RecipeFile; {
	case len(p.set.Sources) == 1:
	case source.Portable == nil:
		part.Recipe = path.Join(dataset.RecipesFolder, source.Name+path.Ext(part.Recipe))
	default:
		part.Recipe = path.Join(dataset.RecipesFolder, source.Name, part.Recipe)
	}
	if err := p.archive.AddFile(part.Recipe, source.Recipe); err != nil {
		return err
	}
	if source.Portable == nil {
		if namesFiles(source.Recipe) {
			p.warnf("%s has no copies of the files that its recipe names, so the dataset has their paths and cannot be played again: sweep it again to get them", source.Name)
		}
		return nil
	}
	part.Portable = &sweepdir.Portable{Files: source.Portable.Files, Programs: source.Portable.Programs}
	for _, key := range part.Portable.Programs {
		p.result.RecipeNeeds = append(p.result.RecipeNeeds, "the program of "+key)
	}
	for _, file := range part.Portable.Files {
		name := path.Join(path.Dir(part.Recipe), file.Name)
		copied, err := p.copyOf(file, source)
		if err == nil && copied != "" && dataset.CanHold(name) {
			err = p.archive.AddFile(name, copied)
		} else {
			p.result.RecipeNeeds = append(p.result.RecipeNeeds, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// copyOf is the path of a file's contents, or empty if they are not to be had or not to be shared.
func (p *packer) copyOf(file sweepdir.NamedFile, source *store.Source) (string, error) {
	holds := func(path string) bool { digest, _ := sweepdir.DigestFile(path); return digest == file.SHA256 }
	kept := filepath.Join(filepath.Dir(source.Recipe), filepath.FromSlash(file.Name))
	switch _, err := os.Stat(kept); {
	case file.SHA256 == "", file.Kind == sweepdir.StateFile && !p.States:
		return "", nil
	case file.Kind == sweepdir.GameFile:
		if i := slices.IndexFunc(p.ROMs, holds); i >= 0 {
			return p.ROMs[i], nil
		}
		return "", nil
	case err != nil:
		return "", nil
	case !holds(kept):
		return "", &dataset.MismatchError{Name: kept, Problem: "is not the file that its sweep played"}
	}
	return kept, nil
}

func namesFiles(path string) (found bool) {
	if r, err := recipe.Read(path); err == nil {
		_, _ = r.Rewrite(func(key, value string) string { // it has been read once
			found = found || len(new(spec.Resolver).FileNames(key, value)) > 0
			return value
		})
	}
	return found
}

// leadingPath begins a warning about a file that is not under the working folder.
var leadingPath = regexp.MustCompile(`^(?:[A-Za-z]:|\.\.)?[/\\](?:[^:]*[/\\])?([^:/\\]+: )`)

func withoutPaths(warnings []string) []string {
	warnings = slices.Clone(warnings)
	for i, warning := range warnings {
		warnings[i] = leadingPath.ReplaceAllString(warning, "$1")
	}
	return warnings
}

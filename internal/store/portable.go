package store

import "github.com/snesbench/snesbench/internal/store/sweepdir"

// UsePortable has each sweep stand as its portable recipe has it, with no path of
// the machine that played it: in Recipe, in its axes and in its runs' axes.
func (s *Set) UsePortable() error {
	for _, source := range s.Sources {
		if source.folder == nil {
			continue
		}
		portable, err := source.folder.Portable()
		if err != nil {
			return err
		} else if portable == nil {
			continue
		}
		manifest := source.folder.Manifest
		manifest.Axes = portable.RenameAxes(manifest.Axes)
		source.Sweep, source.Portable, source.Recipe = &manifest, portable, source.folder.PortablePath(sweepdir.RecipeFile)
	}
	return nil
}

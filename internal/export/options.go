package export

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/files"
)

// DefaultOut is the folder of an export that names none.
const DefaultOut = "export/"

// Formats names them all.
var Formats = []string{string(CSV), string(Parquet), string(Tar), string(Elastic)}

const archiveSuffix = ".tar.zst"

// byEnding is the format that each ending of Out stands for.
var byEnding = map[string]Format{".csv": CSV, parquetSuffix: Parquet, bulkSuffix: Elastic, ".zst": Tar}

// ErrStandardOutput refuses "-" as Out.
var ErrStandardOutput = errors.New("export writes files, not standard output")

// Settle fills in the format and the path, and refuses options that cannot be met.
func (o *Options) Settle() error {
	o.Out = cmp.Or(o.Out, DefaultOut)
	o.Format = cmp.Or(Format(strings.ToLower(string(o.Format))), byEnding[files.Ending(o.Out)], CSV)
	switch {
	case o.Out == "-":
		return ErrStandardOutput
	case !slices.Contains(Formats, string(o.Format)):
		return fmt.Errorf("unknown format %q: use one of %s", o.Format, strings.Join(Formats, ", "))
	}
	return cmp.Or(o.checkEnding(), CheckIndex(o.Index))
}

// checkEnding also refuses to make a folder under the name of a file, such as tables.xlsx.
func (o *Options) checkEnding() error {
	ending := files.Ending(o.Out)
	switch {
	case namesFolder(o.Out):
		return nil
	case o.Format == Tar:
		stem := o.Out
		if ending == ".zst" {
			stem = strings.TrimSuffix(stem, filepath.Ext(stem))
		}
		if files.Ending(stem) == ".tar" && stem != o.Out || files.CheckEnding(stem, "") == nil {
			return nil
		}
		return &files.EndingError{Path: o.Out, What: "a dataset", Own: []string{archiveSuffix}}
	case byEnding[ending] == o.Format:
		return nil
	}
	own := map[Format][]string{CSV: {".csv", "/"}, Elastic: {bulkSuffix, "/"}, Parquet: {"/"}}[o.Format]
	return files.CheckEnding(o.Out, fmt.Sprintf("an export as %s", o.Format), own...)
}

func namesFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || os.IsPathSeparator(path[len(path)-1])
}

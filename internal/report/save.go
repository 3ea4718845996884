package report

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/store"
)

// generator is near the top of page.html.
const generator = `<meta name="generator" content="snesbench">`

// Options say where a page goes.
type Options struct {
	Out, Title string
	// Force replaces a file that is not an earlier report.
	Force bool
}

// Save writes the page whole or not at all.
func Save(ctx context.Context, set *store.Set, options Options) (files.File, error) {
	if err := cmp.Or(set.Spare(options.Out), files.CheckEnding(options.Out, "a web page", ".html", ".htm")); err != nil {
		return files.File{}, err
	}
	staged := files.Staged{Replace: options.Force || isReport(options.Out)}
	defer staged.Discard()
	out, err := staged.Create(options.Out)
	if err != nil {
		return files.File{}, err
	}
	if err := write(ctx, out, set, options.Title); err != nil {
		return files.File{}, err
	}
	written, err := staged.Commit()
	if err != nil {
		return files.File{}, err
	}
	return written[0], nil
}

func isReport(path string) bool {
	const headBytes = 256
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, headBytes))
	return bytes.Contains(head, []byte(generator))
}

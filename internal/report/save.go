package report

import (
	"bytes"
	"context"
	"io"
	"os"

	"github.com/snesbench/snesbench/internal/export/runset"
	"github.com/snesbench/snesbench/internal/export/staged"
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
func Save(ctx context.Context, set *runset.Set, options Options) (staged.File, error) {
	files := staged.Files{Replace: options.Force || isReport(options.Out)}
	defer files.Discard()
	out, err := files.Create(options.Out)
	if err != nil {
		return staged.File{}, err
	}
	if err := write(ctx, out, set, options.Title); err != nil {
		return staged.File{}, err
	}
	written, err := files.Commit()
	if err != nil {
		return staged.File{}, err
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

package dataset

import (
	"archive/tar"
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Writer packs a dataset in constant memory. The same members give the same
// bytes, for it stores no times or owners. It must be closed.
type Writer struct {
	encoder *zstd.Encoder
	members *tar.Writer
	path    string
	// A member's size precedes it, so those that grow with the runs wait on disk.
	spools              []*spool
	runs, digests, sums *spool
	runCount, logCount  int
	runBytes            int64
	parts               []Part
}

type spool struct {
	*bufio.Writer
	name string
	file files.Scratch
}

// NewWriter starts the archive that will be at path, with its temporary files beside that.
func NewWriter(out io.Writer, path string) (*Writer, error) {
	encoder, err := zstd.NewWriter(out, zstd.WithEncoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	w := &Writer{encoder: encoder, members: tar.NewWriter(encoder), path: path}
	var errs [3]error
	w.sums, errs[0] = w.spool(SumsFile)
	w.digests, errs[1] = w.spool(DigestsFile)
	w.runs, errs[2] = w.spool(RunsFile)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func (w *Writer) spool(name string) (*spool, error) {
	file, err := files.NewScratch(w.path)
	if err != nil {
		return nil, err
	}
	s := &spool{bufio.NewWriter(file), name, file}
	w.spools = append(w.spools, s)
	return s, nil
}

// Create starts a member that may be written until Finish.
func (w *Writer) Create(name string) (io.Writer, error) { return w.spool(name) }

// Add stores a small file.
func (w *Writer) Add(name string, data []byte) error {
	_, err := w.add(name, bytes.NewReader(data), w.sums, files.SHA256)
	return err
}

// AddFile stores a copy of a file of this host.
func (w *Writer) AddFile(name, source string) error {
	_, err := w.addFile(name, source, w.sums, files.SHA256)
	return err
}

// AddLog stores a log of events, and returns its digest.
func (w *Writer) AddLog(name, source string) (string, error) {
	w.logCount++
	return w.addFile(name, source, w.digests, telemetry.Digest)
}

// StartPart begins the part that the next runs belong to. The writer does its counting.
func (w *Writer) StartPart(part Part) {
	part.Start, part.End, part.Runs = w.runBytes, w.runBytes, 0
	w.parts = append(w.parts, part)
}

// AddRun lists a run of the latest part.
func (w *Writer) AddRun(run *Run) error {
	line, err := json.Marshal(run)
	if err != nil {
		return err
	}
	n, err := w.runs.Write(append(line, '\n'))
	w.runCount, w.runBytes = w.runCount+1, w.runBytes+int64(n)
	part := &w.parts[len(w.parts)-1]
	part.Runs, part.End = part.Runs+1, w.runBytes
	return err
}

type digester = func(io.Reader) (string, error)

func (w *Writer) addFile(name, source string, list *spool, digest digester) (string, error) {
	file, err := os.Open(source)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return w.add(name, file, list, digest)
}

func (w *Writer) add(name string, content io.ReadSeeker, list *spool, digest digester) (string, error) {
	size, err := content.Seek(0, io.SeekEnd)
	if err != nil {
		return "", err
	}
	if _, err := content.Seek(0, io.SeekStart); err != nil {
		return "", err
	}
	header := tar.Header{Typeflag: tar.TypeReg, Name: path.Join(Top, name), Size: size, Mode: 0o644, ModTime: fixedTime}
	if err := w.members.WriteHeader(&header); err != nil {
		return "", err
	}
	sum, err := digest(io.TeeReader(io.LimitReader(content, size), w.members))
	if err == nil && list != nil {
		_, err = fmt.Fprint(list, sum, sumSeparator, name, "\n")
	}
	return sum, err
}

// fixedTime is late enough that tar does not warn of it in any time zone.
var fixedTime = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// Finish completes the archive. It fills in the manifest's format, counts and parts.
func (w *Writer) Finish(manifest Manifest) error {
	manifest.Format, manifest.Runs, manifest.Logs, manifest.Parts = Format, w.runCount, w.logCount, w.parts
	text, err := json.MarshalIndent(manifest, "", "  ")
	if err != nil {
		return err
	}
	if err := w.Add(ManifestFile, append(text, '\n')); err != nil {
		return err
	}
	for _, s := range w.spools {
		if s != w.sums {
			err = cmp.Or(err, w.addSpool(s, w.sums))
		}
	}
	return cmp.Or(err, w.addSpool(w.sums, nil), w.members.Close(), w.encoder.Close())
}

func (w *Writer) addSpool(s, list *spool) error {
	if err := s.Flush(); err != nil {
		return err
	}
	_, err := w.add(s.name, s.file.Contents(), list, files.SHA256)
	return err
}

// Close removes the temporary files.
func (w *Writer) Close() (err error) {
	for _, s := range w.spools {
		err = cmp.Or(err, s.file.Close())
	}
	return err
}

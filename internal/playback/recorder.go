package playback

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image/png"
	"os"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/sim"
)

// fieldsInPicture is how many frames make up an interlaced picture.
const fieldsInPicture = 2

// Recorder writes the outputs of an instance that its caller runs.
type Recorder struct {
	instance     sim.Instance
	outputs      Outputs
	crcs, inputs *stream
	pads         *input.Writer
	sound        *WAV
}

// NewRecorder creates the outputs that grow frame by frame. The caller closes it.
func NewRecorder(instance sim.Instance, outputs Outputs) (*Recorder, error) {
	for _, dump := range outputs.Dumps {
		if _, err := instance.Memory(dump.Memory); err != nil {
			return nil, err
		}
	}
	r := &Recorder{instance: instance, outputs: outputs}
	var err error
	if outputs.WAV != "" {
		r.sound, err = CreateWAV(outputs.WAV, instance.SampleRate())
	}
	if err == nil && outputs.PictureCRCs != "" {
		r.crcs, err = createStream(outputs.PictureCRCs)
	}
	if err == nil && outputs.Inputs != "" {
		if r.inputs, err = createStream(outputs.Inputs); err == nil {
			r.pads = input.NewWriter(r.inputs)
		}
	}
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// NeedsShown reports whether the next frame must be drawn, given how many are
// left with it. A caller that does not know says 1.
func (r *Recorder) NeedsShown(framesLeft int) bool {
	return r.crcs != nil || r.sound != nil || r.outputs.Screenshot != "" && framesLeft <= fieldsInPicture
}

// Frame records the frame that the instance has just run.
func (r *Recorder) Frame(inputs sim.Inputs) error {
	if r.pads != nil {
		if err := r.pads.Write(inputs); err != nil {
			return err
		}
	}
	if err := r.recordCRC(); err != nil {
		return err
	}
	if r.sound == nil {
		return nil
	}
	samples, err := r.instance.Sound()
	if err != nil {
		return err
	}
	return r.sound.Add(samples)
}

func (r *Recorder) recordCRC() error {
	if r.crcs == nil {
		return nil
	}
	picture, err := r.instance.Picture()
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(r.crcs, "%08x\n", picture.CRC())
	return err
}

// Finish writes the outputs that describe the end. One that fails does not
// stop the others.
func (r *Recorder) Finish() error {
	failures := []error{
		writeWhole(r.outputs.State, func() ([]byte, error) { return r.instance.Export(sim.Live) }),
		writeWhole(r.outputs.Screenshot, r.screenshot),
	}
	for _, dump := range r.outputs.Dumps {
		failures = append(failures, writeWhole(dump.Path, func() ([]byte, error) { return r.instance.Memory(dump.Memory) }))
	}
	return errors.Join(failures...)
}

// Close leaves the growing outputs whole, however far they got.
func (r *Recorder) Close() error {
	var err error
	if r.pads != nil {
		err = r.pads.Flush()
	}
	err = errors.Join(r.crcs.close(), cmp.Or(err, r.inputs.close()))
	if r.sound != nil {
		err = errors.Join(err, r.sound.Close())
	}
	return err
}

func (r *Recorder) screenshot() ([]byte, error) {
	picture, err := r.instance.Picture()
	if err != nil {
		return nil, err
	}
	if picture.Width == 0 {
		return nil, errors.New("no screenshot: the game has not drawn a picture yet; play more frames")
	}
	var file bytes.Buffer
	err = png.Encode(&file, picture.Image())
	return file.Bytes(), err
}

func writeWhole(path string, contents func() ([]byte, error)) error {
	if path == "" {
		return nil
	}
	data, err := contents()
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}

// stream is a buffered file.
type stream struct {
	*bufio.Writer
	file *os.File
}

func createStream(path string) (*stream, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	return &stream{bufio.NewWriter(file), file}, nil
}

func (s *stream) close() error {
	if s == nil {
		return nil
	}
	return errors.Join(s.Flush(), s.file.Close())
}

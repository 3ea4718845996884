package playback

import (
	"cmp"
	"errors"
	"fmt"
	"image/jpeg"
	"image/png"
	"slices"

	"golang.org/x/image/bmp"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/inspect"
	"github.com/snesbench/snesbench/internal/sim"
)

// fieldsInPicture is how many frames make up an interlaced picture.
const fieldsInPicture = 2

// Recorder writes the outputs of an instance that its caller runs.
type Recorder struct {
	game     sim.Description
	instance sim.Instance
	outputs  Outputs
	staged   *files.Staged
	inside   *inspect.Inspector

	// These grow frame by frame.
	crcs  *files.Output
	pads  *input.Writer
	sound *WAV
	sheet *sheet
	// ends are written after the last frame.
	ends []endOutput
}

type endOutput struct {
	file  *files.Output
	write func(*files.Output) error
}

// NewRecorder starts every output in staged, so that one that cannot be written
// fails before the play. Commit commits all of staged.
func NewRecorder(game *sim.Game, instance sim.Instance, outputs Outputs, staged *files.Staged) (*Recorder, error) {
	err := cmp.Or(outputs.checkLacks(game), outputs.checkAgainst(instance))
	if outputs.Screenshot+outputs.PictureCRCs != "" {
		sim.WantPictures(instance)
	}
	open := func(path string) (out *files.Output) {
		if path != "" && err == nil {
			out, err = staged.Overwrite(path)
		}
		return out
	}
	r := &Recorder{game: game.Description, instance: instance, outputs: outputs, staged: staged, crcs: open(outputs.PictureCRCs)}
	if out := open(outputs.Inputs); out != nil {
		r.pads = input.NewWriter(out)
		r.pads.SetBytes(r.game.InputBytes())
	}
	if out := open(outputs.WAV); out != nil {
		r.sound, err = newWAV(out, instance.SampleRate())
	}
	r.ends = []endOutput{
		{open(outputs.State), bytesOf(func() ([]byte, error) { return sim.StateFile(instance, sim.Live) })},
		{open(outputs.Screenshot), r.screenshot},
	}
	if out := open(outputs.ContactSheet); out != nil {
		r.sheet = &sheet{instance: instance, stride: 1}
		r.ends = append(r.ends, endOutput{out, r.sheet.write})
	}
	for _, dump := range outputs.Dumps {
		r.ends = append(r.ends, endOutput{open(dump.Path), bytesOf(func() ([]byte, error) { return instance.Memory(dump.Memory) })})
	}
	r.ends = slices.DeleteFunc(r.ends, func(end endOutput) bool { return end.file == nil })
	return r, err
}

func bytesOf(contents func() ([]byte, error)) func(*files.Output) error {
	return func(out *files.Output) error {
		data, err := contents()
		if err == nil {
			_, err = out.Write(data)
		}
		return err
	}
}

// NeedsShown reports whether the next frame must be drawn, given how many are
// left with it. A caller that does not know says 1.
func (r *Recorder) NeedsShown(framesLeft int) bool {
	return r.crcs != nil || r.sound != nil || r.sheet != nil && r.sheet.needsShown() ||
		(r.outputs.Screenshot != "" || r.sheet != nil) && framesLeft <= fieldsInPicture
}

// Covers says which frames will be recorded, if that is known before the first.
func (r *Recorder) Covers(from, end int) {
	if r.sheet != nil {
		// Games blink by powers of two, so an even stride could miss what blinks in every picture.
		r.sheet.first, r.sheet.stride = from, ((end-from)/mostShots+1)|1
	}
}

// Frame records the frame that the instance has just run.
func (r *Recorder) Frame(inputs sim.Frame) error {
	if err := r.inside.After(); err != nil {
		return err
	}
	if r.pads != nil {
		if err := r.pads.Write(r.game.Row(inputs)); err != nil {
			return err
		}
	}
	if r.sheet != nil {
		if err := r.sheet.frame(); err != nil {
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

// Commit ends the recording, given the error that stopped the play, if any.
// After the last frame all the files appear. If the play stopped early, those
// that grow frame by frame appear as far as they got, but replace no older file.
func (r *Recorder) Commit(stopped error) error {
	if _, diskFailed := errors.AsType[*files.WriteError](stopped); diskFailed {
		return stopped
	}
	if stopped != nil {
		r.staged.Abandon(func(out *files.Output) bool {
			return out.Replaces() || slices.ContainsFunc(r.ends, func(end endOutput) bool { return end.file == out })
		})
		r.ends = nil
	}
	err := r.finish()
	if err == nil {
		_, err = r.staged.Commit()
	}
	return cmp.Or(stopped, err)
}

func (r *Recorder) finish() (err error) {
	if r.pads != nil {
		err = r.pads.Flush()
	}
	if r.sound != nil {
		err = cmp.Or(err, r.sound.finish())
	}
	for _, end := range r.ends {
		err = cmp.Or(err, end.write(end.file))
	}
	return err
}

// jpegQuality is the highest, since pixel art shows every artefact.
const jpegQuality = 100

func (r *Recorder) screenshot(out *files.Output) error {
	picture, err := r.instance.Picture()
	if err != nil {
		return err
	}
	if picture.Width == 0 {
		return errors.New("no screenshot: the game has not drawn a picture yet; play more frames")
	}
	switch files.Ending(r.outputs.Screenshot) {
	case ".jpg", ".jpeg":
		return jpeg.Encode(out, picture.Image(), &jpeg.Options{Quality: jpegQuality})
	case ".bmp":
		return bmp.Encode(out, picture.Image())
	}
	return png.Encode(out, picture.Image())
}

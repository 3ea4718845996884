package playback

import (
	"cmp"
	"context"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/video"
)

// film is the video of a play.
type film struct {
	*video.Writer
	instance sim.Instance
	// sound is that of the frames which the next picture stands for.
	sound []int16
}

// startFilm adds a video to the recorder's outputs. The caller closes it.
func (r *Recorder) startFilm(ctx context.Context, game *sim.Game, path string) (*film, error) {
	_, size, err := game.Framing()
	if err != nil {
		return nil, err
	}
	file, err := r.staged.Overwrite(path)
	if err != nil {
		return nil, err
	}
	writer, err := video.CreateSolo(ctx, path, video.Options{
		Picture: size, Caption: cmp.Or(game.Description.Title, "untitled"), Rate: game.Rate, SampleRate: r.instance.SampleRate(),
	})
	if err != nil {
		return nil, err
	}
	r.ends = append(r.ends, endOutput{file, func(out *files.Output) error { return writer.Finish(out) }})
	return &film{Writer: writer, instance: r.instance}, nil
}

// frame takes the frame that has just run, with which so many are done.
func (f *film) frame(done int) error {
	sound, err := f.instance.Sound()
	if f.sound = append(f.sound, sound...); err != nil || (done-1)%f.Stride() != 0 {
		return err
	}
	picture, err := f.instance.Picture()
	if err == nil {
		err = f.Solo(picture, done, f.sound)
	}
	f.sound = f.sound[:0]
	return err
}

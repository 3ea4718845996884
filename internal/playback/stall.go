package playback

import (
	"fmt"
	"time"
)

// Stall records a tick on which no frame was run: the picture stays up, in silence.
func (r *Recorder) Stall(length time.Duration) error {
	if r.crcs != nil {
		picture, err := r.instance.Picture()
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(r.crcs, "%08x\n", picture.CRC()); err != nil {
			return err
		}
	}
	if r.sound == nil {
		return nil
	}
	samples := (length*time.Duration(r.instance.SampleRate()) + time.Second/2) / time.Second
	return r.sound.Add(make([]int16, wavChannels*samples))
}

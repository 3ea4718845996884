package playback

import "time"

// Stall records a tick on which no frame was run: the picture stays up, in silence.
func (r *Recorder) Stall(length time.Duration) error {
	if err := r.recordCRC(); err != nil {
		return err
	}
	if r.sound == nil {
		return nil
	}
	samples := (length*time.Duration(r.instance.SampleRate()) + time.Second/2) / time.Second
	return r.sound.Add(make([]int16, wavChannels*samples))
}

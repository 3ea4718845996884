package sweep

import (
	"github.com/snesbench/snesbench/internal/session"
)

// effort guesses a match's time, only to weigh it against others: the time left
// would otherwise count a SNES match as one of the arena, which is 500 times quicker.
func effort(job session.Job) float64 {
	// Microseconds for a frame of both peers.
	const arena, arenaPicture, console, logging, pipes = 3, 200, 2000, 8, 100
	game, picture := console, console
	if job.Game.Light {
		game, picture = arena, arenaPicture
	}
	frame := game
	frame += game * job.Spec.RunAhead(1)
	if job.Spec.Visual {
		frame += picture
	}
	if job.Spec.Netcode != nil {
		frame += pipes
	}
	if job.Events {
		frame += logging
	}
	return float64(frame) * float64(max(job.Spec.Frames, 1))
}

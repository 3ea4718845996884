package spec

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/pkg/rollback"
)

// An input delay reads "2" or "auto", and then any changes: "2/5@600/1@1200" is
// 2 frames, 5 from frame 600 and 1 from frame 1200.
const (
	autoDelay      = "auto"
	autoFirstDelay = 1
)

func getInputDelay(s *Spec, i int) string {
	delay := s.Players[i].InputDelay
	parts := []string{strconv.Itoa(delay.Frames)}
	if delay.Auto {
		parts[0] = autoDelay
	}
	for _, change := range delay.Changes {
		parts = append(parts, fmt.Sprintf("%d@%d", change.Frames, change.At))
	}
	return strings.Join(parts, "/")
}

func setInputDelay(s *Spec, i int, text string) (err error) {
	parts := strings.Split(text, "/")
	delay := rollback.Delay{Frames: autoFirstDelay, Auto: strings.EqualFold(parts[0], autoDelay)}
	if !delay.Auto {
		delay.Frames, err = parseCount(parts[0])
	}
	for _, part := range parts[1:] {
		framesText, atText, _ := strings.Cut(part, "@")
		frames, framesErr := parseCount(framesText)
		at, atErr := parseCount(atText)
		err = cmp.Or(err, framesErr, atErr)
		delay.Changes = append(delay.Changes, rollback.DelayChange{At: at, Frames: frames})
	}
	if err != nil {
		return fmt.Errorf("%q is not a number of frames, auto, or a delay with changes such as 2/5@600", text)
	}
	s.Players[i].InputDelay = delay
	return delay.Validate()
}

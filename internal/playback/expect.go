package playback

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/condition"
	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/sim"
)

// AtEnd is the Frame of an expectation about the end of the play.
const AtEnd = -1

// Expectation is a claim about the game once Frame frames have run: a
// condition, or that it shows the picture in a file.
type Expectation struct {
	Frame     int
	Condition condition.Condition
	Picture   string
}

var atFrame = regexp.MustCompile(`^(.*?)\s*@\s*(\d+)\s*$`)

func cutFrame(text string) (claim string, frame int, err error) {
	parts := atFrame.FindStringSubmatch(text)
	if parts == nil {
		return text, AtEnd, nil
	}
	if frame, err = strconv.Atoi(parts[2]); err != nil {
		err = fmt.Errorf("frame %s is beyond any play", parts[2])
	}
	return parts[1], frame, err
}

// ParseExpect reads "wram[0x10]==3" or "wram[0x10]==3@600".
func ParseExpect(text string) (e Expectation, err error) {
	if text, e.Frame, err = cutFrame(text); err != nil {
		return e, err
	}
	if strings.Contains(text, "@") && !strings.ContainsAny(text[strings.LastIndex(text, "@"):], "=<>") {
		return e, fmt.Errorf("%q: after @ comes the number of a frame, as in wram[0x10]==3@600", text)
	}
	e.Condition, err = condition.Parse(text)
	return e, err
}

// ParseExpectPicture reads "title.png" or "title.png@600".
func ParseExpectPicture(text string) (e Expectation, err error) {
	if e.Picture, e.Frame, err = cutFrame(text); err == nil && e.Picture == "" {
		err = fmt.Errorf("%q names no file: write one such as title.png@600", text)
	}
	return e, err
}

func (e Expectation) String() string { return cmp.Or(e.Picture, e.Condition.String()) }

// Verdict is how an expectation fared.
type Verdict struct {
	Expected string `json:"expected"`
	Frame    int    `json:"frame"`
	Met      bool   `json:"met"`
	Found    string `json:"found"`
	// Difference is the picture that was written of it.
	Difference string `json:"difference,omitempty"`
}

// ExpectError is an expectation that can never be tested.
type ExpectError struct{ error }

// judge tests expectations as their frames come.
type judge struct {
	instance sim.Instance
	staged   *files.Staged
	// waiting go by rising frame, with those of the end last.
	waiting  []awaited
	verdicts []Verdict
	// pictureAt has the frames, and AtEnd, after which a picture is compared.
	pictureAt map[int]bool
}

type awaited struct {
	Expectation
	test    *condition.Test
	picture sim.Picture
}

func newJudge(job Job, instance sim.Instance, staged *files.Staged) (_ *judge, err error) {
	j := &judge{instance: instance, staged: staged, pictureAt: map[int]bool{}}
	for _, e := range job.Expectations {
		a := awaited{Expectation: e}
		if e.Picture != "" {
			j.pictureAt[e.Frame] = true
			a.picture, err = readPicture(e.Picture)
		} else if a.test, err = e.Condition.Bind(job.Game.Places, instance); err != nil {
			err = ExpectError{fmt.Errorf("%s: %w", e, err)}
		}
		if err != nil {
			return nil, err
		}
		j.waiting = append(j.waiting, a)
	}
	slices.SortStableFunc(j.waiting, func(a, b awaited) int { return cmp.Compare(uint(a.Frame), uint(b.Frame)) })
	return j, nil
}

// needsShown reports whether a frame is a field of a picture that is compared.
func (j *judge) needsShown(frame, frames int) bool {
	return len(j.pictureAt) > 0 && (j.pictureAt[frame+1] || j.pictureAt[frame+fieldsInPicture] || j.pictureAt[AtEnd] && frames-frame <= fieldsInPicture)
}

// reached tests what is due once so many frames have run.
func (j *judge) reached(frames int) error {
	for ; len(j.waiting) > 0 && j.waiting[0].Frame == frames; j.waiting = j.waiting[1:] {
		if err := j.test(j.waiting[0], frames); err != nil {
			return err
		}
	}
	return nil
}

// end tests what is left. An expectation whose frame never came is not met.
func (j *judge) end(frames int) ([]Verdict, error) {
	for _, a := range j.waiting {
		if a.Frame != AtEnd {
			j.verdicts = append(j.verdicts, Verdict{Expected: a.String(), Frame: a.Frame, Found: fmt.Sprintf("the play ended after %d frames", frames)})
		} else if err := j.test(a, frames); err != nil {
			return nil, err
		}
	}
	return j.verdicts, nil
}

func (j *judge) test(a awaited, frames int) (err error) {
	v := Verdict{Expected: a.String(), Frame: frames}
	if a.test == nil {
		err = j.comparePicture(a, &v)
	} else if v.Met, err = a.test.Holds(); err == nil {
		v.Found, err = a.test.Found()
	}
	j.verdicts = append(j.verdicts, v)
	return err
}

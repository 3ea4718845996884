package external

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSplitNames(t *testing.T) {
	for list, want := range map[string]string{
		"neutral, learning":                    "neutral|learning",
		"exec:./a --layers 1,2, Neutral":       "exec:./a --layers 1,2|Neutral",
		"neutral,exec:a 1, 2,EXEC:b":           "neutral|exec:a 1, 2|EXEC:b",
		`exec:./a "x,neutral,exec:y",learning`: `exec:./a "x,neutral,exec:y"|learning`,
		"exec:,neutral":                        "exec:|neutral",
	} {
		if got := strings.Join(SplitNames(list), "|"); got != want {
			t.Errorf("%s gave %s", list, got)
		}
	}
}

// swing guesses the input before the last and the last in turn, and notes each time that it is asked.
const swing = `read -r hello
printf 'hello 1 predictor\nname a,b é\nready\n'
while read -r verb stream word; do
	case $verb in
	reset) a=00000000 b=00000000 ;;
	seen) a=$b b=$word ;;
	guess)
		printf . >>"$0.asked"
		set -- $a $b
		line=guess
		while [ $((word -= 1)) -ge 0 ]; do line="$line $1"; set -- $2 $1; done
		echo $line ;;
	esac
done
`

func openScript(t *testing.T, script, arguments string) (_ *Program, asked func() int) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs sh")
	}
	path := filepath.Join(t.TempDir(), "swing.sh")
	if err := os.WriteFile(path, []byte(script), 0o644); err != nil {
		t.Fatal(err)
	}
	p, err := Open("sh swing.sh "+arguments, filepath.Dir(path), 0, 2)
	if err != nil || p.Warning != "" {
		t.Fatal(p, err)
	}
	return p, func() int {
		marks, _ := os.ReadFile(path + ".asked")
		return len(marks)
	}
}

func TestTheLabelFollowsTheProgramAndNotItsPlace(t *testing.T) {
	first, _ := openScript(t, swing, "--model=swing.sh")
	moved, _ := openScript(t, swing, "--model=swing.sh")
	edited, _ := openScript(t, swing+"\n", "--model=swing.sh")
	otherwise, _ := openScript(t, swing, "--deep")
	if !strings.HasSuffix(first.Command, "--model="+first.Files[1]) {
		t.Error(first.Command, first.Files)
	}
	if !strings.HasPrefix(first.Label, "program:a-b--@") || moved.Label != first.Label || edited.Label == first.Label || otherwise.Label == first.Label {
		t.Error(first.Label, moved.Label, edited.Label, otherwise.Label)
	}
}

func TestWideGuessesAreTheSameRemembered(t *testing.T) {
	plain, _ := openScript(t, swing, "")
	for _, p := range []*Program{plain, plain.Remembering()} {
		process := p.NewProcess(2)
		rapid.Check(t, func(t *rapid.T) {
			predictors, last := process.Stream(1), [2][2]uint16{}
			for range rapid.IntRange(1, 6).Draw(t, "steps") {
				if ahead := rapid.IntRange(0, 3).Draw(t, "ahead"); ahead > 0 {
					if got := [2]uint16{predictors[0].Predict(ahead), predictors[1].Predict(ahead)}; got != last[(ahead-1)%2] {
						t.Fatalf("%x after %x, %d ahead: %v", got, last, ahead, process.Err())
					}
					continue
				}
				last[0] = last[1]
				for word, predictor := range predictors {
					last[1][word] = rapid.SampledFrom([]uint16{0, 0xff01}).Draw(t, "word")
					predictor.Observe(last[1][word])
				}
			}
		})
		if err := process.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestRememberingAsksOnce(t *testing.T) {
	p, asked := openScript(t, swing, "")
	seats, before := Seats{p, p}.Remembering(), asked()
	var guesses []uint16
	for peer := 1; peer <= 2; peer++ {
		m := seats.NewMatch(2)
		first, second := m.Predictor(peer, 3, 0), m.Predictor(peer, 3, 1)
		first.Observe(1)
		second.Observe(2)
		guesses = append(guesses, first.Predict(2), second.Predict(2))
		if err := m.Close(); err != nil {
			t.Error(err)
		}
	}
	if !slices.Equal(guesses, []uint16{1, 2, 1, 2}) || asked()-before != 1 {
		t.Errorf("guesses %v, from %d requests", guesses, asked()-before)
	}
}

func FuzzGuesses(f *testing.F) {
	f.Add("8000 00ff")
	f.Add("+800 0x10")
	f.Fuzz(func(t *testing.T, text string) {
		if guesses, ok := parseGuesses(text, 2, 1); ok && (len(guesses) != 2 || strings.Trim(strings.Join(strings.Fields(text), ""), "0123456789abcdefABCDEF") != "") {
			t.Errorf("%q gave %x", text, guesses)
		}
	})
}

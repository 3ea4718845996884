package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/snesbench/snesbench/internal/fixtures"
)

// byHand runs a command with --web. Its person holds B from the start, and calls
// then once the page has been told of something. With no such text they never come.
func byHand(t *testing.T, command, told string, then func(page *websocket.Conn, interrupt func())) (_ status, stdout, stderr string) {
	t.Helper()
	patience, giveUp := context.WithTimeout(t.Context(), time.Minute)
	defer giveUp()
	ctx, interrupt := context.WithCancel(patience)
	defer interrupt()
	var out, said strings.Builder
	heard, say := io.Pipe()
	done := make(chan status, 1)
	go func() {
		done <- execute(ctx, strings.Fields(command+" --web --sim arena"), &out, say)
		_ = say.Close()
	}()
	lines := bufio.NewScanner(io.TeeReader(heard, &said))
	for lines.Scan() {
		if !strings.HasPrefix(lines.Text(), "http://") {
			continue
		}
		if told == "" {
			then(nil, interrupt)
			continue
		}
		origin := http.Header{"Origin": {"http://" + fixtures.Must(url.Parse(lines.Text())).Host}}
		page, _, err := websocket.Dial(patience, lines.Text()+"socket", &websocket.DialOptions{HTTPHeader: origin})
		if err != nil {
			t.Fatal(err)
		}
		page.SetReadLimit(-1)
		go func() {
			var message []byte
			for request, err := `{"pads":[32768],"do":"start"}`, error(nil); err == nil; request = `{"seen":true}` {
				_ = page.Write(patience, websocket.MessageText, []byte(request)) // the read fails too
				if _, message, err = page.Read(patience); then != nil && strings.Contains(string(message), told) {
					then(page, interrupt)
					then = nil
				}
			}
		}()
	}
	if patience.Err() != nil {
		t.Fatal("it never ended:", command)
	}
	return <-done, out.String(), said.String()
}

const fifthFrame = `{"frame":5`

func output(t *testing.T, command string) string {
	t.Helper()
	var out, said strings.Builder
	if got := execute(t.Context(), strings.Fields(command), &out, &said); got != statusSuccess {
		t.Fatalf("%s: status %d, %s", command, got, &said)
	}
	return out.String()
}

func TestAnInterruptedPlayByHandKeepsItsInputsAndState(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"a.script": "p1 start 2\nwait 1\n", "a.txt": "0100 0200\n"} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	got, out, said := byHand(t, "play --json --script a.script --inputs a.txt", fifthFrame, func(_ *websocket.Conn, interrupt func()) { interrupt() })
	var left struct {
		leftByHand
		Checksum string `json:"final_checksum"`
	}
	if err := json.Unmarshal([]byte(out), &left); err != nil || got != statusInterrupted {
		t.Fatalf("status %d, %v: %s", got, err, said)
	}
	if inputs := string(fixtures.Must(os.ReadFile(left.Inputs))); !strings.HasPrefix(inputs, "1000 0000\n1000 0000\n0000 0000\n0100 0200\n8000 0000\n8000 0000\n") {
		t.Errorf("the inputs are %q", inputs)
	}
	for _, again := range []string{"--inputs " + left.Inputs, "--frames 0 --load-state " + left.State} {
		if out := output(t, "play --sim arena "+again); !strings.Contains(out, left.Checksum) {
			t.Errorf("%s gives %s, not %s", again, out, left.Checksum)
		}
	}
}

func TestPlayByHandTakesALengthAndBots(t *testing.T) {
	t.Chdir(t.TempDir())
	got, out, said := byHand(t, "play --bots --frames 20 --save-inputs a.txt --save-state a.state", fifthFrame, nil)
	if got != statusSuccess || !strings.HasSuffix(out, "inputs: a.txt\nlast state: a.state\n") {
		t.Fatalf("status %d: %s%s", got, out, said)
	}
	output(t, "play --sim arena --bots --frames 20 --save-inputs bots.txt")
	var want string
	for line := range strings.Lines(string(fixtures.Must(os.ReadFile("bots.txt")))) {
		want += "8000" + line[len("8000"):]
	}
	if files := folderContents(); files["a.txt"] != want || len(files) != 3 {
		t.Errorf("of %d files, the inputs are %q", len(files), files["a.txt"])
	}
}

func TestNothingIsWrittenIfNobodyCame(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("older.txt", []byte("8000 0000\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{"play", "play --save-inputs older.txt", "run"} {
		got, out, said := byHand(t, command, "", func(_ *websocket.Conn, interrupt func()) { interrupt() })
		if files := folderContents(); got != statusInterrupted || out != "" || len(files) != 1 || files["older.txt"] == "" || fixtures.Must(filepath.Glob("runs/*")) != nil {
			t.Errorf("%s: status %d, the files %v, and %s%s", command, got, files, out, said)
		}
	}
}

func TestARunByHandServesEveryReader(t *testing.T) {
	t.Chdir(t.TempDir())
	got, out, said := byHand(t, "run --profile wifi --frames 40 --out mine", fifthFrame, func(page *websocket.Conn, _ func()) { _ = page.CloseNow() })
	if got != statusSuccess || !strings.Contains(out, "a person against bot backstep") || !strings.Contains(said, "the page was closed for") {
		t.Fatalf("status %d: %s%s", got, out, said)
	}
	for _, command := range []string{"replay mine --save-inputs mine.txt", "export mine --out tables", "report mine --out mine.html", "predict mine"} {
		output(t, command)
	}
	files := folderContents()
	if inputs := slices.Collect(strings.Lines(files["mine.txt"])); len(inputs) != 40 || inputs[3][:4] != "8000" || inputs[39][:4] != "0000" {
		t.Errorf("the inputs are %q", inputs)
	}
	if !strings.Contains(files["mine.html"], "by hand,backstep") {
		t.Error("the report does not say who played")
	}
}

func TestThePagesStopLeavesALogThatReplays(t *testing.T) {
	t.Chdir(t.TempDir())
	got, out, said := byHand(t, "run --out mine", fifthFrame, func(page *websocket.Conn, _ func()) {
		_ = page.Write(t.Context(), websocket.MessageText, []byte(`{"do":"stop"}`)) // the status tells
	})
	if got != statusInterrupted || !strings.Contains(out, "interrupted after") {
		t.Fatalf("status %d: %s%s", got, out, said)
	}
	output(t, "replay mine")
}

func TestADesyncByHandIsExplained(t *testing.T) {
	t.Chdir(t.TempDir())
	got, out, said := byHand(t, "run --out mine --frames 40 --checksum-interval 10 --inject-desync frame=12,field=match.history", fifthFrame, nil)
	if got != statusCheckFailed || !strings.Contains(out, "--inputs mine") || strings.Contains(said, "cannot explain") {
		t.Fatalf("status %d: %s%s", got, out, said)
	}
}

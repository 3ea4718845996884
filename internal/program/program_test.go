//go:build unix

package program

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"al.essio.dev/pkg/shellescape"
)

const greeting = `read -r l; printf 'hello 1 game\nname Test\nready\n'; `

func shell(script string) Config {
	return Config{Role: Game, Command: shellescape.QuoteCommand([]string{"sh", "-c", script}), Keys: []string{"rate"}}
}

func TestAConversation(t *testing.T) {
	config := shell(`read -r l; printf '\357\273\277hello 1 game\r\n\r\nname  My game \r\nversion %s\r\nrate\t60\r\nready\r\n' "$l"
		read -r l; printf 'state raw:3\r\na\nb\nstate %s\n' "${l#* }"; read -r l`)
	config.Terms = []string{"2"}
	p, err := Start(config)
	if err != nil {
		t.Fatal(err)
	}
	if h := p.Hello; h.Name != "My game" || h.Version != "hello 1 game 2" || len(h.Lines) != 1 || h.Lines[0] != (Line{"rate", "60"}) {
		t.Errorf("hello %+v", h)
	}
	p.Send("export", Word([]byte("a\nb")))
	for range 2 {
		line, _ := p.Receive("state")
		if data, err := p.Data(line.Text, 3, nil); err != nil || string(data) != "a\nb" {
			t.Errorf("%s: %q, %v", line, data, err)
		}
	}
	if err := p.Close(); err != nil {
		t.Error(err)
	}
}

func TestEachFailureIsNamed(t *testing.T) {
	for script, want := range map[string]string{
		`echo no licence >&2; exit 3`:                     "crashed (exit status 3)\nit last said:\n  no licence",
		`echo Loading...; cat`:                            `printed "Loading..." where "hello" was due`,
		`echo hello 2 game; cat`:                          "speaks version 1",
		`echo hello 1 netcode; cat`:                       "it is not a game",
		`printf 'hello 1 game\nready\n'; cat`:             "did not say its name",
		greeting + `exit 0`:                               "ended before",
		greeting + `kill -s SEGV $$`:                      "crashed (signal: segmentation fault",
		greeting + `echo stuck >&2; sleep 60`:             "hung: no answer in 500ms",
		greeting + `yes spam`:                             `"spam"`,
		greeting + `yes ''`:                               "flooded",
		greeting + `cat /dev/zero`:                        "flooded",
		greeting + `echo error no level 3; exit 1`:        "gave up: no level 3",
		greeting + `echo hp=3; cat >/dev/null`:            `printed "hp=3" where "hash" was due`,
		greeting + `exec >&-; cat >/dev/null`:             "closed its standard output",
		greeting + `sleep 60 & printf '\033x' >&2; false`: "crashed (exit status 1)\nit last said:\n  ?x",
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			config := shell(script)
			if strings.HasPrefix(want, "hung") {
				config.Timeout = 500 * time.Millisecond
			}
			p, err := Start(config)
			if err == nil {
				for range 20000 { // more than a pipe holds
					p.Send("step", "0", "0000", "0000")
				}
				_, err = p.Receive("hash")
			}
			if err == nil || !strings.Contains(err.Error()[len(config.Command):], want) {
				t.Errorf("%v", err)
			}
		})
	}
}

func TestALineThatNobodyAskedForIsReportedAtTheEnd(t *testing.T) {
	p, err := Start(shell(greeting + `cat; echo bye`))
	if err != nil {
		t.Fatal(err)
	}
	if err := p.Close(); err == nil || !strings.Contains(err.Error(), `printed "bye" when no answer was due`) {
		t.Error(err)
	}
}

func TestACommandThatCannotStartSaysWhy(t *testing.T) {
	dir := t.TempDir()
	for name, mode := range map[string]os.FileMode{"plain": 0o644, "crlf": 0o755} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\r\n"), mode); err != nil {
			t.Fatal(err)
		}
	}
	for command, want := range map[string]string{
		" ": "is empty", "./game 'a": "open quote", "./game | tee log": "sh -c", "LEVEL=2 ./game": "write env LEVEL=2",
		"crlf": "write ./crlf", "./plain": "chmod +x", "./crlf": "CRLF", "./absent": "no such file", "./": "is a folder",
	} {
		if _, err := Start(Config{Role: Game, Command: command, Dir: dir}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", command, err, want)
		}
	}
}

func TestTheDigestFollowsContentsAndArguments(t *testing.T) {
	digest := func(contents, args string) string {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "game.sh"), []byte(contents), 0o644); err != nil {
			t.Fatal(err)
		}
		return Config{Command: "sh " + filepath.Join(dir, "game.sh") + args}.Digest()
	}
	if first := digest("a", ""); first != digest("a", "") || first == digest("b", "") || first == digest("a", " hard") {
		t.Error("the digest should change with the file or an argument, and not with the folder")
	}
}

const holderVariable = "SNESBENCH_TEST_HOLDS"

// The program and its child ignore their input, and hold a FIFO open for as long as they live.
func stubborn(fifo string) Config {
	return shell(`trap '' HUP TERM; exec 3>` + shellescape.Quote(fifo) + `; sleep 60 & ` + greeting + `sleep 60`)
}

func TestMain(m *testing.M) {
	if fifo := os.Getenv(holderVariable); fifo != "" {
		p, err := Start(stubborn(fifo))
		if err == nil {
			err = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		}
		panic(fmt.Sprint(p, err))
	}
	os.Exit(m.Run())
}

func TestNoProcessOutlivesUs(t *testing.T) {
	for name, end := range map[string]func(fifo string) error{
		"closed": func(fifo string) error {
			p, err := Start(stubborn(fifo))
			if err != nil {
				return err
			}
			return p.Close()
		},
		"killed": func(fifo string) error {
			holder := exec.Command(os.Args[0])
			holder.Env = append(os.Environ(), holderVariable+"="+fifo)
			if err := holder.Run(); err == nil || !strings.Contains(err.Error(), "killed") {
				return fmt.Errorf("the holder was not killed: %w", err)
			}
			return nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fifo := filepath.Join(t.TempDir(), "alive")
			if err := syscall.Mkfifo(fifo, 0o600); err != nil {
				t.Fatal(err)
			}
			released := make(chan error, 1)
			go func() { _, err := os.ReadFile(fifo); released <- err }()
			if err := end(fifo); err != nil {
				t.Fatal(err)
			}
			select {
			case err := <-released:
				if err != nil {
					t.Error(err)
				}
			case <-time.After(30 * time.Second):
				t.Error("a process of the program lives on")
			}
		})
	}
}

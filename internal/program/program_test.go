//go:build unix

package program

import (
	"strings"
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

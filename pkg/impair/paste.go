package impair

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// qdisc is a line that tc printed about a queueing discipline, or a command that sets one.
type qdisc struct {
	kind, device string
	shown        bool
	options      []string
}

var (
	continuedLine = regexp.MustCompile(`\\[ \t]*\r?\n`)
	// A shell flattens the lines of an unquoted $(tc qdisc show).
	shownStart = regexp.MustCompile(`\bqdisc \w+ [0-9a-f]+: |\bsent \d+ bytes`)
	tcWord     = regexp.MustCompile(`(^|[/$#])tc$`)
	prompt     = regexp.MustCompile(`^\S*[$#]$|^\[.*\][$#]$`)
	commandEnd = regexp.MustCompile(`;|&&|\|\|`)
	shownSeed  = regexp.MustCompile(` seed \d+`)
)

// shapers are the other disciplines that slow a link.
var shapers = []string{"tbf", "htb", "hfsc", "cbq", "cake"}

// netemOptions finds netem's options in what a person typed or pasted, and says
// what of the text a link cannot follow.
func netemOptions(text string) (options, notes []string, err error) {
	text = continuedLine.ReplaceAllString(strings.ToLower(strings.Trim(text, "\ufeff")), " ")
	if strings.Contains(text, `"kind"`) {
		return nil, nil, errors.New("this is tc's JSON: paste what tc qdisc show prints without -j")
	}
	words := strings.Fields(text)
	if !slices.Contains(words, "qdisc") && !slices.ContainsFunc(words, tcWord.MatchString) {
		return words[slices.Index(words, "netem")+1:], nil, nil
	}
	var chosen *qdisc
	for _, q := range readQdiscs(text) {
		switch {
		case slices.Contains(shapers, q.kind):
			notes = append(notes, fmt.Sprintf("the %s qdisc is left out: give its rate to netem, as in \"rate 1mbit\"", q.kind))
		case q.kind != "netem":
		case chosen == nil:
			chosen = &q
		case q.device == chosen.device || !slices.Equal(q.options, chosen.options):
			return nil, nil, errors.New("the text has more than one netem qdisc, and the options apply to each direction: paste one, and change a direction with --set from2.KEY=VALUE")
		}
	}
	if chosen == nil {
		return nil, nil, errors.New("the text has no netem qdisc: paste the line that begins with \"qdisc netem\", or the command that added it")
	}
	if at := slices.Index(chosen.options, "delay"); chosen.shown && at >= 0 && isNumberAt(chosen.options, at+2) && !slices.Contains(chosen.options, "distribution") {
		notes = append(notes, "tc does not show the distribution of jitter, so it is taken as uniform: if another was set, add --set distribution=NAME")
	}
	return chosen.options, notes, nil
}

func readQdiscs(text string) (all []qdisc) {
	// open says that the last line may go on, as it does when a terminal wraps it.
	open := false
	for line := range strings.Lines(shownStart.ReplaceAllString(text, "\n$0")) {
		commands := commandEnd.Split(line, -1)
		for _, command := range commands {
			words := strings.Fields(command)
			start := slices.IndexFunc(words, func(word string) bool { return word == "qdisc" || tcWord.MatchString(word) })
			switch {
			case len(words) == 0:
			case start >= 0 && !isComment(words[:start+1]):
				all, open = append(all, readQdisc(words[start:])), true
			case words[0] == "sent" || words[0] == "backlog" || words[0][0] == '#' || prompt.MatchString(strings.Join(words, " ")):
				open = false
			case open:
				last := &all[len(all)-1]
				last.options = append(last.options, uncommented(words)...)
			}
			open = open && len(commands) == 1
		}
	}
	for i, q := range all {
		if q.shown { // the kernel picks a seed where none was given
			all[i].options = strings.Fields(shownSeed.ReplaceAllString(strings.Join(q.options, " "), ""))
		}
	}
	return all
}

// isComment tells words that lead up to tc in a comment from those after root's prompt.
func isComment(lead []string) bool { return lead[0][0] == '#' && len(lead) > len([]string{"#", "tc"}) }

func uncommented(words []string) []string {
	if at := slices.IndexFunc(words, func(word string) bool { return word[0] == '#' }); at > 0 {
		return words[:at]
	}
	return words
}

// readQdisc reads words that begin with "tc" or "qdisc".
func readQdisc(words []string) (q qdisc) {
	words = uncommented(words)
	if at := slices.Index(words, "dev"); at >= 0 && at+1 < len(words) {
		q.device = words[at+1]
		words = slices.Delete(words, at, at+2)
	}
	kind := slices.IndexFunc(words, func(word string) bool { return word == "netem" || slices.Contains(shapers, word) })
	if kind < 0 || slices.Contains(words[:kind], "del") || slices.Contains(words[:kind], "delete") {
		return q
	}
	q.kind, q.options = words[kind], words[kind+1:]
	// Where the qdisc hangs comes before its options, which tc always begins with the limit.
	if q.shown = words[0] == "qdisc" && kind == 1; q.shown {
		q.options = q.options[max(0, slices.Index(q.options, "limit")):]
	}
	return q
}

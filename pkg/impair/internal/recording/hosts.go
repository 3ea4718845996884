package recording

import (
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// everyHost, as the wanted host, joins all of a file's hosts into one link.
const everyHost = "all"

// hosts keeps the probes of several links from being replayed as one.
type hosts struct {
	wanted string
	// matched are the links that suit wanted, and others the rest. Only enough
	// of them are kept for a message.
	matched, others []string
}

const listed = 8

// admit reports whether the probes of a link are to be read. The user may
// choose it by its name or by any of the aliases.
func (h *hosts) admit(link string, aliases ...string) bool {
	remember := func(list *[]string) {
		if len(*list) <= listed && !slices.ContainsFunc(*list, func(known string) bool { return strings.EqualFold(known, link) }) {
			*list = append(*list, link)
		}
	}
	if h.chooses() && !h.isWanted(link) && !slices.ContainsFunc(aliases, h.isWanted) {
		remember(&h.others)
		return false
	}
	remember(&h.matched)
	return h.isWanted(everyHost) || strings.EqualFold(h.matched[0], link)
}

// admitPair is admit for a link that is known by both of its ends.
func (h *hosts) admitPair(from, to string, aliases ...string) bool {
	if from == "" || to == "" {
		return h.admit(from+to, aliases...)
	}
	return h.admit(from+" to "+to, append(aliases, from, to)...)
}

// chooses reports whether the user has named one host.
func (h *hosts) chooses() bool { return h.wanted != "" && !h.isWanted(everyHost) }

func (h *hosts) isWanted(name string) bool { return name != "" && strings.EqualFold(name, h.wanted) }

func (h *hosts) chosen() string {
	if len(h.matched) > 1 {
		return everyHost
	}
	return strings.Join(h.matched, "")
}

// settle fails unless one link was read, or the user asked for all.
func (h *hosts) settle() error {
	switch {
	case len(h.matched) > 1 && !h.isWanted(everyHost):
		return fmt.Errorf("the file records several hosts, and so several links: choose one of %s with --trace-host, or give --trace-host %s if they are one link", quoted(h.matched), everyHost)
	case len(h.matched) > 0 || !h.chooses():
		return nil
	case len(h.others) == 0:
		return fmt.Errorf("the file names no hosts, so it has no %q: leave out --trace-host", h.wanted)
	}
	return fmt.Errorf("the file has no host %q: give --trace-host one of %s", h.wanted, quoted(h.others))
}

// quoted lists names in a message.
func quoted(names []string) string {
	var list []string
	for _, name := range names[:min(len(names), listed)] {
		list = append(list, fmt.Sprintf("%.80q", name))
	}
	if len(names) > listed {
		list = append(list, "and more")
	}
	return strings.Join(list, ", ")
}

// findAddress returns the first IP address in text, and the text on either side.
func findAddress(text string) (before, address, after string) {
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && isAddressByte(text[end]) {
			end++
		}
		if end-start >= len("::1") && (start == 0 || !isLetter(text[start-1])) {
			if address := addressAtStart(text[start:end]); address != "" {
				return text[:start], address, text[start+len(address):]
			}
		}
		start = end
	}
	return text, "", ""
}

// addressAtStart drops the punctuation or the port that follows an address.
func addressAtStart(word string) string {
	trimmed := strings.TrimRight(word, ".:")
	if !strings.ContainsAny(trimmed, ".:") && !strings.Contains(word, "::") {
		return ""
	}
	host, port, _ := strings.Cut(trimmed, ":")
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		host = trimmed
	}
	for _, candidate := range [...]string{host, word, strings.TrimSuffix(word, ":")} {
		if _, err := netip.ParseAddr(candidate); err == nil {
			return candidate
		}
	}
	return ""
}

func isAddressByte(c byte) bool {
	return isDigit(c) || c == '.' || c == ':' || 'a' <= c && c <= 'f' || 'A' <= c && c <= 'F'
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

// chooseHop returns the index of the hop to replay, given the names of each, or
// -1 if the route has none. Hops are numbered from 1, as the tools show them.
func (s *series) chooseHop(route [][]string, target int) int {
	admit := func(i int) bool {
		number := strconv.Itoa(i + 1)
		name := "hop " + number
		if len(route[i]) > 0 {
			name = route[i][0]
		}
		if !s.hosts.admit(name, append(slices.Clip(route[i]), number)...) {
			return false
		}
		s.usedf("hop %s", number)
		return true
	}
	if target >= 0 && admit(target) {
		return target
	}
	for i := range route {
		if s.hosts.chooses() && admit(i) {
			return i
		}
	}
	return -1
}

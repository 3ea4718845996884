package recording

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

func isMikroTik(head []string) bool {
	return slices.ContainsFunc(head, func(line string) bool {
		return strings.HasPrefix(compact(line), "seqhostsizettltime") && !strings.Contains(line, "\t")
	})
}

// readMikroTik reads RouterOS's ping: a row for each probe, with a status if it failed.
func readMikroTik(s *series, file source) error {
	const hostCell, timeCell = 1, 4
	s.usedf(`delay from "TIME"; loss from "STATUS"`)
	chosen := true
	return file.eachLine(func(line string) error {
		cells := strings.Fields(strings.TrimSuffix(strings.TrimSpace(line), "echo reply"))
		if len(cells) <= hostCell {
			return nil
		}
		if _, err := strconv.Atoi(cells[0]); err != nil {
			return nil //nolint:nilerr // a heading or a summary
		}
		delay := noReply
		if len(cells) == timeCell+1 {
			if took, err := time.ParseDuration(cells[timeCell]); err == nil {
				delay = took
			}
		}
		if delay != noReply || len(cells) == hostCell+2 && cells[hostCell+1] == "timeout" { // other errors come from a router
			chosen = s.hosts.admit(cells[hostCell])
		}
		if !chosen {
			return nil
		}
		return s.add(delay, unstamped)
	})
}

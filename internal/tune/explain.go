package tune

import (
	"fmt"
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/impair"
)

const percent = 100

// whoPays says in sentences what a point costs each player and each computer.
func whoPays(p *Point, s spec.Spec) []string {
	if p.Completed() == 0 {
		return []string{"No match completed, so there are no figures.", timeoutAdvice(s)}
	}
	lag := "No player's buttons are delayed."
	if who, whose := "Both", "other's screen"; p.InputDelay > 0 {
		if len(p.Peers) > 2 {
			who, whose = "All", "others' screens"
		}
		lag = fmt.Sprintf("%s players feel %.0f ms between a press and its effect; each one's delay spares the %s.", who, p.mean(inputLag), whose)
	}
	sentences := []string{lag}
	if p.RunAhead > 0 {
		sentences = append(sentences, fmt.Sprintf("Running ahead takes %.0f ms off the game's own lag. That lag also hid short corrections, so each now shows as if it were %d deeper.",
			p.mean(hiddenLag), p.RunAhead))
	}
	minutes := float64(s.Frames) * tickSeconds(s.Rate) / time.Minute.Seconds()
	for i := range p.Peers {
		host := s.Computer(i + 1)
		of := func(f figure.Figure) float64 { return p.Peers[i][f.Name].Mean }
		depth := p.Deepest[i]
		seen := "no corrections"
		if of(rollbacks) > 0 {
			seen = fmt.Sprintf("%.0f corrections a minute, up to %d deep (%.0f%% of frames show a wrong guess)",
				of(rollbacks)/minutes, depth, percent-of(rightInput))
		}
		waits := "never waits"
		if of(stallRate) > 0 {
			waits = fmt.Sprintf("waits %.1f frames a minute", of(stallRate))
		}
		late := ""
		if of(lateRate) > 0 {
			late = fmt.Sprintf(", and %.1f frames a minute are late", of(lateRate))
		}
		sentences = append(sentences, fmt.Sprintf("Player %d sees %s and %s. That computer is %.0f%% busy, and its heaviest frame takes %.0f%% of the time for one%s.",
			i+1, seen, waits, of(cpuLoad), percent*heaviestTick(host, depth, p.RunAhead).Seconds()/tickSeconds(s.Rate), late))
	}
	sentences = append(sentences, balance(p))
	const usualLimit = 8
	if depth := float64(p.DeepestRollback()); p.Met && depth > usualLimit {
		sentences = append(sentences, fmt.Sprintf("The deepest corrections rewrite %.0f ms of play: --max-rollback-depth trades them for input lag.",
			depth*tickSeconds(s.Rate)*float64(time.Second/time.Millisecond)))
	}
	link := slowestPair(s)
	switch gap := max(link.From1.LongestGap, link.From2.LongestGap).Seconds(); {
	case p.Timeouts > 0:
		sentences = append(sentences, timeoutAdvice(s))
	case p.waits && gap > float64(p.InputDelay+MaxLimit)*tickSeconds(s.Rate):
		sentences = append(sentences, fmt.Sprintf("The link goes dark for up to %.1f s, which no prediction hides: allow more stalls.", gap))
	}
	return sentences
}

func timeoutAdvice(s spec.Spec) string {
	return fmt.Sprintf("A match ends when no frame is confirmed for %s: a longer timeout plays through such gaps.", s.Get("timeout"))
}

// heaviestTick rolls back that deep, shows a frame and takes a checksum.
func heaviestTick(host impair.Peer, depth, ahead int) time.Duration {
	cost := host.FrameCost + host.SaveCost + host.ChecksumCost
	if ahead > 0 {
		cost += host.SaveCost + impair.Duration(ahead)*host.SilentFrameCost + host.LoadCost
	}
	if depth > 0 {
		cost += host.LoadCost + impair.Duration(depth)*(host.SilentFrameCost+host.SaveCost)
	}
	return cost.Std()
}

// balance names the player who bears clearly more of the rollbacks.
func balance(p *Point) string {
	const clearly, negligible = 1.25, 0.001
	var work []float64
	var total float64
	for _, peer := range p.Peers {
		work, total = append(work, peer[rerunRatio.Name].Mean), total+peer[rerunRatio.Name].Mean
	}
	switch most := slices.Max(work); {
	case most < negligible:
		return "Rollback has next to nothing to hide."
	case most < clearly*slices.Min(work):
		return "The players share the rollbacks evenly."
	default:
		return fmt.Sprintf("Player %d pays more: %.0f%% of all re-run frames are on that side.", slices.Index(work, most)+1, percent*most/total)
	}
}

package recording

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// checkDelays refuses figures that are more likely something else than delays
// in the assumed unit, and looks for numbers that stand for a loss.
func (t *tableReader) checkDelays() error {
	const ms = 1000 // in microseconds
	sorted := slices.DeleteFunc(slices.Clone(t.delaysUS), func(delay int32) bool { return delay == Lost })
	slices.Sort(sorted)
	zeros, _ := slices.BinarySearch(sorted, 1)
	if len(sorted) == 0 {
		return nil
	}
	assumed, largest := t.unit == 0 && t.cellUnit == 0, sorted[len(sorted)-1]
	if assumed && (largest == 0 || (zeros > 0 || t.names == nil) && sorted[zeros] == ms && largest == ms) {
		return errors.New("the values are only 0 and 1, so they are flags of loss and not delays: " +
			"put them in a column named lost beside the delays, or give the share as --netem \"loss 2%\"; " +
			"if they are a Mahimahi trace, give it to --capacity; if they are delays, give --trace-unit ms")
	}
	if largest == 0 {
		return nil
	}
	median := sorted[zeros+(len(sorted)-zeros-1)/2]
	if value := strconv.FormatFloat(float64(median)/ms, 'f', -1, 64); assumed && median < ms {
		return fmt.Errorf("the delays have no unit, and their median of %s is as likely seconds as milliseconds: give --trace-unit s or --trace-unit ms", value)
	} else if assumed && median >= 1000*ms {
		return fmt.Errorf("the delays have no unit, and their median of %s is as likely microseconds as milliseconds: give --trace-unit us, ns or ms", value)
	}
	// A clock of whole milliseconds can show 0 on a fast link, but not on this one.
	const leastBesideZero = 3 * ms
	if zeros > 0 && sorted[zeros] >= leastBesideZero && !strings.EqualFold(t.options.LossColumn, noLossColumn) {
		t.notef("%d delays of 0 are read as lost probes, since no other is under %v: --trace-loss-column %s keeps them",
			zeros, time.Duration(sorted[zeros])*time.Microsecond, noLossColumn)
		for i, delay := range t.delaysUS {
			if delay == 0 {
				t.delaysUS[i] = Lost
			}
		}
	}
	// A script may write its time-out, or a row of nines, for a lost probe.
	at, _ := slices.BinarySearch(sorted, largest)
	if isRound := largest%(1000*ms) == 0 || (largest+ms)%(1000*ms) == 0; isRound && at > zeros && largest/2 > sorted[at-1] && len(sorted)-at > 1 {
		t.notef("%d delays are exactly %v, far above the rest, and are replayed as delays: if they stand for a time-out, write lost there",
			len(sorted)-at, time.Duration(largest)*time.Microsecond)
	}
	return nil
}

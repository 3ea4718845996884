package cli

import (
	"errors"
	"fmt"

	"github.com/snesbench/snesbench/pkg/telemetry"
)

// status is an exit status.
type status int

const (
	statusSuccess     status = 0
	statusFailure     status = 1 // a bad file, I/O: any error without a status of its own
	statusUsage       status = 2
	statusCheckFailed status = 3 // a desync, a mismatch or a failed check
	statusUnfinished  status = 4 // a match that did not finish
	statusInterrupted status = 130
)

var errInterrupted = withStatus(statusInterrupted, errors.New("interrupted"))

type statusError struct {
	error
	status status
}

func (e statusError) Unwrap() error { return e.error }

// withStatus makes err, if there is one, end the program with the given status.
func withStatus(s status, err error) error {
	if err == nil {
		return nil
	}
	return statusError{err, s}
}

// usageErrorf reports wrong usage.
func usageErrorf(format string, args ...any) error {
	return withStatus(statusUsage, fmt.Errorf(format, args...))
}

func statusOf(err error) status {
	if tagged, ok := errors.AsType[statusError](err); ok {
		return tagged.status
	}
	return statusFailure
}

// outcomeError is nil for a completed match, and else carries the outcome's status.
func outcomeError(outcome telemetry.Outcome, reason string) error {
	switch outcome {
	case telemetry.Completed:
		return nil
	case telemetry.Interrupted:
		return errInterrupted
	case telemetry.Desync:
		return withStatus(statusCheckFailed, fmt.Errorf("%s: %s", outcome, reason))
	}
	return withStatus(statusUnfinished, fmt.Errorf("%s: %s", outcome, reason))
}

package session

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/snesbench/snesbench/internal/netcode"
	"github.com/snesbench/snesbench/pkg/match"
)

// playWithNetcode runs the match on our engine, or on two copies of another netcode.
func (j *Job) playWithNetcode(ctx context.Context, config match.SessionConfig, options match.SessionOptions) (_ match.SessionResult, err error) {
	if j.Spec.Netcode == nil {
		return match.RunSession(ctx, config, options)
	}
	if j.Origin.Netcode.Line == "" {
		return match.SessionResult{}, fmt.Errorf("the match needs the command that starts %s", j.Spec.Netcode)
	}
	var copies [2]netcode.Netcode
	var opened []io.Closer
	defer func() { err = cmp.Or(err, closeAll(opened)) }()
	for i := range copies {
		child, err := j.Origin.Netcode.Start()
		if err != nil {
			return match.SessionResult{}, err
		}
		if copies[i], opened = child, append(opened, child); child.Identity() != *j.Spec.Netcode {
			return match.SessionResult{}, fmt.Errorf("the netcode was %s when it was first started, and is now %s", j.Spec.Netcode, child.Identity())
		}
	}
	options.Netcodes = netcode.Referees(copies, config.Seed)
	return match.RunSession(ctx, config, options)
}

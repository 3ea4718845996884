// Package proxy puts a link between two other programs, in real time. It passes
// on UDP datagrams or TCP streams, and measures how well it kept to its plan.
package proxy

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store/linklog"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// The number of clients that may have a link at once.
const (
	DefaultClients = 64
	MaxClients     = linklog.MaxListed
)

const (
	// tendInterval is how often the log is flushed and the audit looked at.
	tendInterval = time.Second
	// maxDrain bounds the wait, at the end, for the packets still held.
	maxDrain = 2 * time.Second
)

// Job is a link to put between the clients that come to Listen and the server at To.
type Job struct {
	Route
	Profile impair.Profile
	Seed    uint64
	Clients int
	// Duration is zero for a link that lasts until it is interrupted.
	Duration time.Duration
	Folder   string
	Force    bool
	// Warnings are those about the settings, for the log.
	Warnings []string

	// Ready is told the address that takes clients. Notify is told who comes, and
	// Warn what is going wrong. Each is called by one goroutine at a time.
	Ready        func(netip.AddrPort)
	Notify, Warn func(line string)
}

// ProfileWarnings say what about a profile may mislead about another program.
func ProfileWarnings(profile impair.Profile) []string {
	warnings := profile.Warnings(0)
	if profile.Peer1 != (impair.Peer{}) || profile.Peer2 != (impair.Peer{}) {
		warnings = append(warnings, "the profile's costs, clock skew and freezes are ignored, since the computers are real")
	}
	return warnings
}

// relay is what differs between UDP and TCP.
type relay interface {
	address() netip.AddrPort
	// serve takes clients until stop, or until the socket fails.
	serve() error
	// tend is called once in each tendInterval.
	tend()
	// stop takes no more traffic in, and close ends every link.
	stop()
	close()
}

// proxy is what both kinds of relay share.
type proxy struct {
	Job
	*recorder
	workers sync.WaitGroup
	// heldPackets and heldBytes are over all links.
	heldPackets, heldBytes atomic.Int64
	stopping               atomic.Bool
}

// Run relays until the job's duration is over or ctx is done, and then writes the summary.
func Run(ctx context.Context, job Job) (linklog.Summary, error) {
	folder, err := rundir.Claim(job.Folder, job.Force, sim.Start{})
	if err != nil {
		return linklog.Summary{}, err
	}
	defer folder.Close()
	p := &proxy{Job: job}
	listen := p.listenUDP
	if job.TCP {
		listen = p.listenTCP
	}
	relay, err := listen()
	if err != nil {
		return linklog.Summary{}, fmt.Errorf("cannot listen: %w", err)
	}
	p.recorder, err = newRecorder(folder, linklog.Header{Transport: job.Transport(), Seed: job.Seed, Profile: job.Profile, Warnings: job.Warnings}, job.Notify, job.Warn)
	if err != nil {
		relay.close()
		return linklog.Summary{}, err
	}
	job.Ready(relay.address())
	outcome, err := p.relay(ctx, relay)
	summary, logErr := p.finish(outcome)
	if err = cmp.Or(err, logErr); err != nil {
		return summary, err
	}
	return summary, folder.Finish(summary)
}

func (p *proxy) relay(ctx context.Context, r relay) (outcome telemetry.Outcome, err error) {
	served := make(chan error, 1)
	go func() { served <- r.serve(); close(served) }()
	ticker := time.NewTicker(tendInterval)
	defer ticker.Stop()
	var over <-chan time.Time
	if p.Duration > 0 {
		over = time.After(p.Duration)
	}
	for outcome == "" && err == nil {
		select {
		case <-ctx.Done():
			outcome = telemetry.Interrupted
		case <-over:
			outcome = telemetry.Completed
		case err = <-served:
		case <-ticker.C:
			r.tend()
			err = p.flush()
		}
	}
	p.stopping.Store(true)
	r.stop()
	<-served
	// Cutting off what is held would leave the slowest packets out of the delays.
	for deadline := time.Now().Add(maxDrain); p.heldPackets.Load() > 0 && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	r.close()
	p.workers.Wait()
	return cmp.Or(outcome, telemetry.Interrupted), err
}

func (p *proxy) hold(packets, bytes int) {
	p.heldPackets.Add(int64(packets))
	p.heldBytes.Add(int64(bytes))
}

// links are those of a client, from1 and from2. Client 1 has the draws of a
// match of two, and client N those between peers 1 and N+1 of a larger one.
func (p *proxy) links(client int) (links [2]*impair.Link, err error) {
	simulated := match.SessionConfig{Seed: p.Seed, Profile: p.Profile}
	if links[0], err = simulated.NewLink(1, client+1); err == nil {
		links[1], err = simulated.NewLink(client+1, 1)
	}
	return links, err
}

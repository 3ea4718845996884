package cli

import (
	"fmt"
	"io"
	"net/netip"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/proxy"
	"github.com/snesbench/snesbench/internal/session/udp"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store/linklog"
)

func init() { register(newLinkCommand) }

type linkFlags struct {
	listen, to string
	tcp        bool
	clients    int
	duration   time.Duration
	settings   settingFlags
	folder     folderFlags
}

func newLinkCommand() *cobra.Command {
	var f linkFlags
	cmd := &cobra.Command{
		Use:   "link --to ADDR",
		Short: "Put a link between two other programs, as a UDP or TCP proxy",
		Long: `Passes what clients send to --listen on to the server at --to, and its answers back,
through a profile, netem options, a trace or a capacity. It needs no root, and neither
program needs a change. Each client gets a link of its own.

With --tcp nothing is lost: a loss becomes the delay of a retransmission, which holds
up all that follows.

It runs until --duration is over, or until Ctrl-C, which gives status 130. Either way it
prints each direction's figures and how well it kept to its plan, and leaves a folder
that report and export take.`,
		Example: `  snesbench link --listen 127.0.0.1:7001 --to 127.0.0.1:7000 --profile wifi
  snesbench link --listen 55436 --to 55435 --tcp --netem "delay 40ms 10ms loss 1%"
  snesbench link --to 7000 --trace ping.txt --duration 5m --out evening`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			defer f.folder.discardUnused()
			job, err := f.job(cmd)
			if err != nil {
				return err
			}
			summary, err := proxy.Run(cmd.Context(), job)
			if err != nil {
				return err
			}
			warnOnce(cmd, summary.Warnings[len(job.Warnings):])
			if wantsJSON(cmd) {
				fmt.Fprintln(cmd.ErrOrStderr(), "link folder:", job.Folder)
			}
			if err := printResult(cmd, summary, func(w io.Writer) { writeRelayed(w, &summary, job.Folder) }); err != nil {
				return err
			}
			return outcomeError(summary.Outcome, "")
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.listen, "listen", fmt.Sprint("127.0.0.1:", udp.DefaultPort+1), "take clients on `ADDR`; a port alone is on loopback, and port 0 is any free one")
	flags.StringVar(&f.to, "to", "", "forward to the server at `ADDR`, HOST:PORT or a port on loopback")
	flags.BoolVar(&f.tcp, "tcp", false, "pass on TCP connections, and not UDP")
	flags.DurationVar(&f.duration, "duration", 0, "stop after this `TIME` (default at Ctrl-C)")
	flags.IntVar(&f.clients, "max-clients", proxy.DefaultClients, fmt.Sprint("serve at most `N` clients at once, up to ", proxy.MaxClients))
	f.settings.add(cmd, linkSettings, []string{"seed"})
	flags.Lookup("profile").Usage = "the link's `NAME|FILE` (default " + spec.DefaultProfile + ", which changes nothing)"
	flags.Lookup("seed").Usage = "the number `N` that fixes the link's draws"
	flags.Lookup("phase").Usage = "add a timed `PHASE`, as in start=5s,duration=2s,loss=100%, counted from a client's first packet; repeatable"
	delete(flags.Lookup("seed").Annotations, topicAnnotation)
	f.folder.add(cmd)
	return cmd
}

// job checks all that it can before a socket is opened.
func (f *linkFlags) job(cmd *cobra.Command) (job proxy.Job, err error) {
	job = proxy.Job{Clients: f.clients, Duration: f.duration, Force: f.folder.force, Notify: notifier(cmd)}
	switch {
	case f.to == "":
		return job, usageErrorf("--to needs the server's address, as in --to 127.0.0.1:%d", udp.DefaultPort)
	case f.clients < 1 || f.clients > proxy.MaxClients:
		return job, usageErrorf("--max-clients must be from 1 to %d", proxy.MaxClients)
	case f.duration < 0:
		return job, usageErrorf("--duration cannot be negative")
	}
	if job.Route, err = f.route(); err != nil {
		return job, err
	}
	link, err := f.link(cmd)
	if err != nil {
		return job, err
	}
	job.Profile, job.Seed = link.Spec.Profile, link.Spec.Seed
	job.Warnings = slices.Concat(link.Warnings, proxy.ProfileWarnings(job.Profile))
	warnOnce(cmd, job.Warnings, job.Route.Warnings())
	job.Warn = func(line string) { warnf(cmd, "%s", line) }
	job.Ready = func(address netip.AddrPort) {
		job.Notify(fmt.Sprintf("listening on %s for %s, forwarding to %s through %s", address, job.Transport(), job.To, job.Profile.Name))
	}
	job.Folder, err = f.folder.path("link-" + job.Profile.Name)
	return job, err
}

func (f *linkFlags) route() (route proxy.Route, err error) {
	resolve := func(flag, text string) (netip.AddrPort, error) {
		address, err := udp.ParseAddress(text)
		if err != nil {
			return netip.AddrPort{}, usageErrorf("--%s: %w", flag, err)
		}
		return proxy.Resolve(address.Host, address.Port)
	}
	if route.Listen, err = resolve("listen", f.listen); err != nil {
		return route, err
	}
	if route.To, err = resolve("to", f.to); err != nil {
		return route, err
	}
	route.TCP = f.tcp
	return route, withStatus(statusUsage, route.Check())
}

func (f *linkFlags) link(cmd *cobra.Command) (spec.Job, error) {
	job, err := newResolver().OneLink(f.settings.given)
	if err == nil {
		printTraceReadings(cmd, job.TraceReading())
	}
	return job, settingError(err)
}

func writeRelayed(w io.Writer, s *linklog.Summary, folder string) {
	fmt.Fprintf(w, "link      %s over %s, seed %d\nclients   %d in %.1f s\n\n", s.Profile, s.Transport, s.Seed, s.ClientCount, s.DurationS)
	(&table{textColumns: 1, rows: append([][]string{append([]string{""}, linklog.DirectionNames...)}, s.Rows()...)}).write(w)
	const fewClients = 16
	if len(s.Clients) > 1 && len(s.Clients) <= fewClients {
		fmt.Fprintln(w)
		(&table{textColumns: 2, rows: s.ClientRows()}).write(w)
	}
	verdict := "audit"
	if !s.Trusted {
		verdict = "audit failed"
	}
	fmt.Fprintf(w, "\n%s: %s\nwritten to %s\n", verdict, s.Sentence(), folder)
}

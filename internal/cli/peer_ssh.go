package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/session/udp"
	"github.com/snesbench/snesbench/internal/session/udp/far"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/rollback"
)

const (
	// farFolder is where, within this side's run folder, the far side's goes.
	farFolder = "far"
	// farWait is enough for a far side that is known to be listening.
	farWait = 10 * time.Second
	// farGrace is how much longer that side waits, in case ssh dies without a word.
	farGrace = time.Minute
)

type sshFlags struct {
	far.SSH
	rom, firmware, core string
	farSide             bool
}

func (f *sshFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Host, "ssh", "", "start the other side on `HOST`, as ssh names it, and bring its run back; --connect then gives another address or port for UDP")
	flags.StringVar(&f.Command, "ssh-command", "ssh", "the `COMMAND` that logs in, with its options, as in \"ssh -p 2222 -i lab.pem\"")
	flags.StringVar(&f.Program, "ssh-program", "snesbench", "the `PATH` of snesbench on that machine")
	flags.StringVar(&f.rom, "ssh-rom", "", "the `PATH` of the ROM on that machine (default that of --rom)")
	flags.StringVar(&f.firmware, "ssh-firmware", "", "the `PATH` of the firmware on that machine (default that of --firmware)")
	flags.StringVar(&f.core, "ssh-core", "", "the `PATH` of the libretro core on that machine (default that of --core)")
	flags.BoolVar(&f.farSide, far.Flag, false, "be the side that --ssh starts")
	cobra.CheckErr(flags.MarkHidden(far.Flag))
}

func (f *sshFlags) check(cmd *cobra.Command) error {
	for _, pair := range [][2]string{
		{"ssh-command", "ssh"}, {"ssh-program", "ssh"}, {"ssh-rom", "ssh"}, {"ssh-core", "ssh"}, {"ssh-rom", "rom"}, {"ssh-core", "core"},
		{"ssh-firmware", "ssh"}, {"ssh-firmware", "rom"},
	} {
		if cmd.Flags().Changed(pair[0]) && !cmd.Flags().Changed(pair[1]) {
			return usageErrorf("--%s needs --%s", pair[0], pair[1])
		}
	}
	if strings.HasPrefix(f.Host, "-") || strings.ContainsAny(f.Host, " \t\n") || strings.TrimSpace(f.Command) == "" {
		return usageErrorf("--ssh takes a host alone, as in me@192.0.2.1: ssh and its options go in --ssh-command")
	}
	return nil
}

func serveFarSide(cmd *cobra.Command) error {
	signal.Ignore(syscall.SIGPIPE) // a lost connection must not keep it from removing its folder
	return far.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), notifier(cmd))
}

// runOverSSH is a guest that starts its own host.
func (f *peerFlags) runOverSSH(cmd *cobra.Command, job udp.Job) (none udp.Result, _ error) {
	folder := filepath.Join(job.Folder, farFolder)
	if err := rundir.Check(folder, job.Force, job.Game.Start); err != nil {
		return none, err
	}
	if f.address.Host == "" {
		f.address.Host = f.ssh.HostName(cmd.Context())
	}
	if err := f.open(&job); err != nil {
		return none, fmt.Errorf("%w: give the address of %s with --connect", err, f.ssh.Host)
	}
	if !cmd.Flags().Changed("wait") {
		job.Wait = farWait
	}
	side, err := f.ssh.Start(cmd.Context(), f.ssh.order(&job), notifier(cmd))
	if err != nil {
		return none, errors.Join(err, job.Conn.Close())
	}
	job.Key, job.Host = side.Key, side.Address
	result, err := playPeer(cmd, job)
	if err != nil {
		_ = side.Stop() // this side's failure is the one to report
		if errors.Is(err, udp.ErrNobody) {
			return none, withStatus(statusUnfinished, fmt.Errorf(
				"%s is listening, but no datagram came back from %s within %v: open that UDP port in its firewall, or name another address or port with --connect",
				f.ssh.Host, job.Host, job.Wait))
		}
		return none, err
	}
	lost := side.Collect(folder, job.Spec.Config().Timeout)
	if lost == nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "the run of %s is in %s\n", f.ssh.Host, folder)
	}
	return result, errors.Join(reportPeer(cmd, job, result), lost)
}

// order is the far side's half of a job. An injected desync goes to the side that it names.
func (f *sshFlags) order(job *udp.Job) far.Order {
	game := job.Origin.Game
	game.Core.Path = cmp.Or(f.core, game.Core.Path)
	order := far.Order{
		Spec: job.Spec, Start: job.Game.Start, Recording: job.Recording, Target: job.Host,
		Source: sim.Source{ROM: cmp.Or(f.rom, game.ROM), Firmware: cmp.Or(f.firmware, game.Firmware), Core: game.Core, Program: game.Program},
	}
	if job.Player = cmp.Or(job.Player, pad.MinPlayers); job.Player == rollback.Host {
		order.Player = pad.MinPlayers
	}
	if job.Wait > 0 {
		order.Wait = job.Wait + farGrace
	}
	if fault := job.Spec.Fault; fault != nil && fault.Peer == job.Player {
		order.Spec.Fault = nil
	} else {
		job.Spec.Fault = nil
	}
	return order
}

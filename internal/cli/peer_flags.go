package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/session/udp"
	"github.com/snesbench/snesbench/internal/spec"
)

const (
	defaultWait   = 2 * time.Minute
	standardInput = "-"
)

type peerFlags struct {
	listen, connect string
	keyFile         string
	player          int
	spectate        bool
	wait            time.Duration
	ssh             sshFlags
	// address is that of --listen or --connect.
	address udp.Address

	settings settingFlags
	require  requireFlag
	folder   folderFlags
	web      webFlags
}

func (f *peerFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.listen, "listen", "", fmt.Sprintf("wait for the other side on `ADDR`, such as :%d or 192.0.2.1 (default port %[1]d)", udp.DefaultPort))
	flags.StringVar(&f.connect, "connect", "", "join the side that listens on `ADDR`, HOST or HOST:PORT")
	flags.StringVar(&f.keyFile, "key-file", "", "the `FILE` that keygen wrote (default the key in $"+udp.KeyVariable+")")
	flags.DurationVar(&f.wait, "wait", defaultWait, "give up if no match has begun after this `TIME`; 0 waits for ever")
	flags.IntVar(&f.player, "player", 0, "play as player `N` (default 1 with --listen, and any free seat with --connect)")
	flags.BoolVar(&f.spectate, "spectate", false, "watch a match that has --spectators, from its start or from now")
	f.ssh.add(cmd)
	cmd.MarkFlagsMutuallyExclusive("listen", "connect")
	cmd.MarkFlagsMutuallyExclusive("listen", "ssh")
	cmd.MarkFlagsMutuallyExclusive("key-file", "ssh")
	f.settings.add(cmd, without(matchSettings, spec.NetcodeCommand), []string{"inject-desync", "packets", "spectators", "drop-after", "on-desync", "link"})
	flags.Lookup("drop-after").Usage = "play on without a player that is silent for this `TIME`, and let it come back (default " +
		spec.DefaultDropAfter.String() + ", but never in a plain match of two)"
	flags.Lookup("inputs").Usage += "; - is a live pad on standard input"
	flags.Lookup("profile").Usage = "impair outgoing packets by a profile's `NAME|FILE` (default " + spec.DefaultProfile + ", which does not)"
	flags.Lookup("packets").Usage = "log what the profile did to each packet sent"
	f.require.add(cmd)
	f.folder.add(cmd)
	f.web.add(cmd, "play this side by hand, or watch with --spectate")
	cmd.MarkFlagsMutuallyExclusive("web", "inputs")
}

// job checks all that it can before a socket is opened.
func (f *peerFlags) job(cmd *cobra.Command) (job udp.Job, err error) {
	hosting, overSSH := f.listen != "", f.ssh.Host != ""
	if f.listen+f.connect+f.ssh.Host == "" {
		return job, usageErrorf("give one of the flags [listen connect ssh]")
	}
	f.address, err = udp.ParseAddress(cmp.Or(f.listen, f.connect, strconv.Itoa(udp.DefaultPort)))
	job.Player, job.Spectate, job.Wait = f.player, f.spectate, f.wait
	switch {
	case err != nil:
		return job, withStatus(statusUsage, err)
	case !hosting && !overSSH && (f.address.Host == "" || f.address.Port == 0):
		return job, usageErrorf("--connect needs the host and the port that it listens on, as in 192.0.2.1:%d", udp.DefaultPort)
	case cmd.Flags().Changed("player") && f.player < 1:
		return job, usageErrorf("players are numbered from 1")
	case f.wait < 0:
		return job, usageErrorf("--wait cannot be negative")
	}
	if err = cmp.Or(f.ssh.check(cmd), f.web.check(cmd)); err == nil && !overSSH {
		job.Key, err = f.key(&job)
	}
	if err != nil {
		return job, err
	}
	if err := f.describeMatch(cmd, &job); err != nil {
		return job, err
	}
	if err := job.Settle(hosting); err != nil {
		return job, withStatus(statusUsage, err)
	}
	if overSSH && job.Spec.Peers() > pad.MinPlayers {
		return job, usageErrorf("--ssh plays two peers, with a key that nobody else has: start more with --listen and --connect")
	}
	err = f.chooseFolder(&job)
	return job, err
}

func (f *peerFlags) open(job *udp.Job) (err error) {
	if f.listen != "" {
		job.Conn, err = udp.Listen(f.address)
	} else {
		job.Conn, job.Host, err = udp.Dial(f.address)
	}
	return err
}

func (f *peerFlags) key(job *udp.Job) (udp.Key, error) {
	if f.keyFile != "" {
		key, exposed, err := udp.ReadKey(f.keyFile)
		if exposed {
			job.Warnings = append(job.Warnings, "other users of this machine can read the key file: chmod 600 it")
		}
		return key, err
	}
	text := os.Getenv(udp.KeyVariable)
	if text == "" {
		return udp.Key{}, usageErrorf("a key is needed: make one with `snesbench keygen FILE`, and give both sides --key-file FILE or $%s", udp.KeyVariable)
	}
	key, err := udp.ParseKey(text)
	if err != nil {
		return key, fmt.Errorf("$%s: %w", udp.KeyVariable, err)
	}
	return key, nil
}

func (f *peerFlags) describeMatch(cmd *cobra.Command, job *udp.Job) error {
	if err := f.require.check(false); err != nil {
		return err
	}
	if given := f.settings.given; given.Last("inputs") == standardInput {
		if cmp.Or(given.Last("input-offset"), "0") != "0" {
			return usageErrorf("--input-offset does not apply to a live pad")
		}
		f.settings.given, job.Live = given.Without("inputs"), input.NewLive(cmd.InOrStdin())
	}
	matches, err := f.settings.matches()
	if err != nil {
		return err
	}
	if len(matches) > 1 {
		return usageErrorf("a peer takes one --profile, not %d", len(matches))
	}
	matches[0].Warnings = slices.Concat(job.Warnings, matches[0].Warnings)
	job.Job = session.Job{Job: matches[0], Requirements: f.require.requirements}
	warnOnce(cmd, job.Forewarnings())
	return nil
}

// chooseFolder finds a bad --out before a port is opened.
func (f *peerFlags) chooseFolder(job *udp.Job) (err error) {
	label := fmt.Sprint("peer", job.Player)
	if job.Spectate {
		label = "spectator"
	} else if job.Player == 0 {
		label = "guest"
	}
	if job.Folder, err = f.folder.path(label); err != nil {
		return err
	}
	job.Force = f.folder.force
	return job.CheckFolder()
}

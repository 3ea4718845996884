package main

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"net"
	"os"
	"sync"
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// key signs the packets of one match. A real game would get it from its lobby.
type key []byte

func (k key) Tag(packet []byte) [rollback.TagSize]byte {
	mac := hmac.New(sha256.New, k)
	mac.Write(packet)
	return [rollback.TagSize]byte(mac.Sum(nil))
}

// playOnLoopback plays both sides in real time, each on a UDP socket of its own.
func playOnLoopback(ctx context.Context, settings rollback.Settings, players [2]rollback.Source) (statuses [2]rollback.Status, err error) {
	var sockets [2]*net.UDPConn
	var peers [2]*rollback.Peer
	secret := key(rand.Text())
	for i := range peers {
		if sockets[i], err = net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)}); err != nil {
			return statuses, err
		}
		defer sockets[i].Close()
		options := rollback.Options{Player: i + 1, Source: players[i], Delay: rollback.Delay{Frames: 1}, Sealer: secret}
		if peers[i], err = rollback.NewPeer(settings, options); err != nil {
			return statuses, err
		}
	}
	var group sync.WaitGroup
	var errs [2]error
	for i, peer := range peers {
		group.Go(func() {
			errs[i] = drive(ctx, peer, newRally(settings.Slots()), sockets[i], sockets[1-i].LocalAddr())
			statuses[i] = peer.Status()
		})
	}
	group.Wait()
	return statuses, errors.Join(errs[:]...)
}

// drive is all that a peer needs of its host: a clock, a socket and a game.
func drive(ctx context.Context, peer *rollback.Peer, game rollback.Game, socket net.PacketConn, other net.Addr) error {
	start := time.Now()
	now := func() clock.Time { return clock.Time(time.Since(start)) }
	buffer := make([]byte, rollback.MaxPacketSize)
	var sums []uint64
	for peer.NextWake() != clock.Never {
		// Read for a moment even when the tick is late, or a slow host would go deaf.
		wake := max(peer.NextWake(), now().Add(time.Millisecond))
		if err := socket.SetReadDeadline(start.Add(time.Duration(wake))); err != nil {
			return err
		}
		for {
			size, _, err := socket.ReadFrom(buffer)
			if errors.Is(err, os.ErrDeadlineExceeded) {
				break
			} else if err != nil {
				return err
			}
			peer.Receive(now(), buffer[:size])
		}
		if ctx.Err() != nil {
			peer.Interrupt()
		}
		step, err := peer.Tick(now(), sums)
		if err != nil {
			return err
		}
		for _, packet := range step.Packets {
			_, _ = socket.WriteTo(packet, other) // one that cannot be sent is one more lost
		}
		if sums, err = game.Run(step.Ops, sums[:0]); err != nil {
			return err
		}
	}
	return nil
}

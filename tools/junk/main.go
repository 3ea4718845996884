// Junk stands between two peers for tools/udp-check. It is a relay on one
// address to another, which passes every datagram on and adds a bounded amount
// of what a peer must survive: noise, damaged copies, repeats and reflections.
package main

import (
	"bytes"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"log"
	mathrand "math/rand/v2"
	"net"
	"net/netip"
	"os"
	"time"
)

const (
	longestNoise = 2000
	// quiet is the silence after which the match is taken to be over.
	quiet = 2 * time.Second
)

func main() {
	var listen, host netip.AddrPort
	flag.TextVar(&listen, "listen", listen, "the `ADDR:PORT` that the guest connects to")
	flag.TextVar(&host, "host", host, "the `ADDR:PORT` on which the host listens")
	budget := flag.Int("count", 10_000, "add at most `N` datagrams")
	limit := flag.Duration("for", time.Minute, "stop after this `TIME` at the latest")
	flag.Parse()
	if !listen.IsValid() || !host.IsValid() {
		log.Fatal("--listen and --host are required")
	}
	conn, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(listen))
	if err != nil {
		log.Fatal(err)
	}
	added, err := relay(conn, host, *budget, time.Now().Add(*limit))
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		log.Fatal(err)
	}
	fmt.Println(added, "junk datagrams added")
}

func relay(conn *net.UDPConn, host netip.AddrPort, budget int, end time.Time) (added int, err error) {
	var guest netip.AddrPort
	buffer, deadline := make([]byte, longestNoise), end
	for {
		_ = conn.SetReadDeadline(deadline) // a closed socket fails the read too
		size, from, err := conn.ReadFromUDPAddrPort(buffer)
		if err != nil {
			return added, err
		}
		if deadline = time.Now().Add(quiet); deadline.After(end) {
			deadline = end
		}
		to := guest
		if from != host {
			guest, to = from, host
		}
		packet := buffer[:size]
		_, _ = conn.WriteToUDPAddrPort(packet, to) // a failure is one more loss
		if junk := spoil(packet); added+len(junk) < budget {
			for _, datagram := range junk {
				_, _ = conn.WriteToUDPAddrPort(datagram, to)
			}
			_, _ = conn.WriteToUDPAddrPort(packet, from)
			added += len(junk) + 1
		}
	}
}

// spoil returns noise, and the packet again: damaged, cut short and whole.
func spoil(packet []byte) [][]byte {
	noise := make([]byte, mathrand.IntN(longestNoise))
	_, _ = rand.Read(noise)
	if len(packet) == 0 {
		return [][]byte{noise}
	}
	flipped := bytes.Clone(packet)
	flipped[mathrand.IntN(len(packet))] ^= 1 << mathrand.IntN(8)
	return [][]byte{noise, flipped, packet[:mathrand.IntN(len(packet))], packet}
}

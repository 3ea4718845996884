package udp

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/rollback"
)

func TestAKeyIsFoundHoweverItWasSaved(t *testing.T) {
	k := testKeyText
	utf16 := fixtures.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(k + "\r\n"))
	for _, text := range []string{
		k, k + "\r\n", "\ufeff" + k, utf16, strings.ToUpper(k), "\n\n  " + k + " \t\n\n", "0x" + k, `"` + k + `"`,
		"Key for the decade's match\n" + k, "export SNESBENCH_KEY='" + k + "'", "# was " + strings.Repeat("f", 64) + "\r" + k,
		k[:60] + "\n" + k[60:], k[:8] + " " + k[8:40] + "\u00a0" + k[40:], "```\n" + k + "\n```",
	} {
		path := filepath.Join(t.TempDir(), "key")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if key, exposed, err := ReadKey(path); err != nil || exposed || hex.EncodeToString(key.secret()) != k {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestNoMessageShowsAKey(t *testing.T) {
	k := testKeyText
	for text, want := range map[string]string{"": "no key", "hunter2": "no key", k[1:]: "63 hex", k + "0": "65 hex", k + "\n" + k: "2 keys", k[:30] + "g" + k[31:]: "2 keys"} {
		if _, err := ParseKey(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), k[2:12]) {
			t.Errorf("%q: %v", text, err)
		}
	}
	_, _, asPath := ReadKey(k)
	shown := fmt.Sprintf("%v %+v %#v %s", asPath, Job{Key: testKey}, testKey, fixtures.Must(json.Marshal(struct{ Key Key }{testKey})))
	if asPath == nil || strings.Contains(shown, k[:12]) || strings.Contains(shown, "1 2 3 4") || strings.Contains(shown, "0x1, 0x2") {
		t.Error(shown)
	}
}

func TestANewKeyIsPrivateAndNeverOverwrites(t *testing.T) {
	a, b := filepath.Join(t.TempDir(), "a"), filepath.Join(t.TempDir(), "b")
	if WriteNewKey(a) != nil || WriteNewKey(b) != nil {
		t.Fatal("no keys")
	}
	before := fixtures.Must(os.ReadFile(a))
	if WriteNewKey(a) == nil || !bytes.Equal(before, fixtures.Must(os.ReadFile(a))) || bytes.Equal(before, fixtures.Must(os.ReadFile(b))) {
		t.Error("a key was overwritten, or two are the same")
	}
	if mode := fixtures.Must(os.Stat(a)).Mode(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("mode %v", mode)
	}
}

func TestAddresses(t *testing.T) {
	for text, want := range map[string]string{
		"localhost": "localhost:7000", " 127.0.0.1 ": "127.0.0.1:7000", "127.0.0.1:9": "127.0.0.1:9", ":0": ":0", "7001": ":7001",
		"::1": "[::1]:7000", "[::1]": "[::1]:7000", "[::1]:9": "[::1]:9", "[::]:9": "[::]:9",
		"fe80::1%eth0": "[fe80::1%eth0]:7000", "[fe80::1%eth0]": "[fe80::1%eth0]:7000", "[fe80::1%eth0]:9": "[fe80::1%eth0]:9",
		"[::1": "", "::1]": "", "[[::1]]": "",
		"": "", "70000": "", "localhost:": "", "localhost:http": "", "udp://localhost:9": "", "a b": "",
	} {
		if got, err := ParseAddress(text); (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("%q: %v, %v", text, got, err)
		}
	}
}

// The sample's tag was made with openssl, by the derivation in docs/internals/udp.md.
func TestAVersion1HelloOpens(t *testing.T) {
	sample := fixtures.Must(hex.DecodeString(strings.Join(strings.Fields(string(fixtures.Must(os.ReadFile("testdata/hello-v1.hex")))), "")))
	content, signed := newSealer(testKey.derive(forGreetings)).open(sample)
	got, ok := parseGreeting(content)
	want := greeting{
		version: 1, kind: kindHello, player: 2, guest: nonce{0: 0xaa}, challenge: nonce{15: 0xbb}, sent: 1000, trip: 500,
		terms: []spec.Setting{{Name: "frames", Value: "60"}}, opening: []uint16{0x8000},
	}
	if !signed || !ok || !reflect.DeepEqual(got, want) {
		t.Errorf("signed %v, parsed %v: %+v", signed, ok, got)
	}
}

func TestTheLargestSettingsFitOrAreRefused(t *testing.T) {
	job, digest := Job{Player: 1}, strings.Repeat("f", 64)
	job.Spec = spec.New(arena, rollback.MaxFrames)
	game := &job.Spec.Game
	game.Title, game.ROMSHA256, game.StateSHA256, game.SRAMSHA256 = strings.Repeat("ア", 500), digest, digest, digest
	game.Core = &sim.Core{Name: "A core", Version: "1.0 abcdef0", SHA256: digest}
	var greetings []greeting
	for _, value := range []string{"on", digest + digest, strings.Repeat(digest, 50)} {
		game.Core.Options = map[string]string{"option": value}
		greetings = append(greetings, fixtures.Must(job.introduce(1, make([]uint16, maxOpening))))
	}
	if got := compareGames(greetings[1].term(gameTerm), greetings[2].term(gameTerm)); !strings.Contains(got.Error(), "core options") {
		t.Errorf("long options that differ give %q", got)
	}
	job.Spec.Players[0].InputDelay.Changes = make([]rollback.DelayChange, 300)
	if _, err := job.introduce(1, nil); err == nil {
		t.Error("an oversized greeting was made")
	}
}

func TestAnyTrailCrossesInDatagrams(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		chips := rapid.SliceOfN(rapid.Uint32(), 1, 12).Draw(t, "chips")
		var sent, got []mark
		for frame := range rapid.IntRange(0, sentFrames+1).Draw(t, "frames") {
			sent = append(sent, mark{frame, chips})
		}
		parts := splitTrail(1, sent)
		for i, part := range parts {
			content := part.encode()
			read, ok := parseTrailPart(content)
			if !ok || len(content) > maxContent || int(read.index) != i || int(read.count) != len(parts) {
				t.Fatalf("part %d, of %d bytes: %+v", i, len(content), read)
			}
			got = append(got, read.marks...)
		}
		if !reflect.DeepEqual(got, sent) {
			t.Fatal("the trail changed")
		}
	})
}

func FuzzGreeting(f *testing.F) {
	job := Job{Player: 1}
	job.Spec = spec.New(arena, 60)
	ours := fixtures.Must(job.introduce(1, []uint16{0x8000}))
	seed := ours
	seed.kind, seed.player = kindHello, 2
	f.Add(seed.encode())
	f.Fuzz(func(t *testing.T, content []byte) {
		if _, signed := newSealer(testKey.derive(forGreetings)).open(content); signed {
			t.Fatal("a forgery passed")
		}
		theirs, ok := parseGreeting(content)
		if !ok {
			return
		}
		if !bytes.Equal(theirs.encode(), content) {
			t.Fatalf("%+v is written differently", theirs)
		}
		differences := compare(&ours, &theirs)
		if strings.ContainsAny(differences.Error(), "\x1b\n") || (differences == nil) != (compare(&theirs, &ours) == nil) {
			t.Fatalf("%q is unsafe, or seen from one side only", differences)
		}
		if differences == nil {
			if err := job.agreed(&meeting{choices: []choices{ours.choices(), theirs.choices()}}).Validate(); err != nil {
				t.Fatal(err)
			}
		}
	})
}

// FuzzSeating gives a host's table and a guest whatever a holder of the key can sign.
func FuzzSeating(f *testing.F) {
	newJob := func(host netip.AddrPort) *Job {
		job := &Job{Key: testKey, Host: host, Notify: func(string) {}}
		job.Spec, job.Game = spec.New(arenaOf(3), 60), arenaOf(3)
		job.Spec.Spectators = 1
		if err := job.Settle(!host.IsValid()); err != nil {
			f.Fatal(err)
		}
		return job
	}
	hostJob, guestJob := newJob(netip.AddrPort{}), newJob(hostAddress)
	hello, answer := fixtures.Must(guestJob.introduce(2, nil)), greeting{version: 1, kind: kindAnswer, player: 1, verdict: accepted}
	hello.kind = kindHello
	hello.set(seatTerm, "2")
	(&seating{seat: 2, revision: 1, addresses: []netip.AddrPort{guestAddress, otherAddress}, choices: make([]choices, 3)}).writeTo(&answer)
	f.Add(hello.encode(), false)
	f.Add(hello.encode(), true)
	f.Add(answer.encode(), false)
	f.Fuzz(func(t *testing.T, content []byte, watchesOnly bool) {
		theirs, ok := parseGreeting(content)
		if !ok {
			return
		}
		n := newNetwork()
		n.lose = func(p packet) bool {
			if len(p.data) > rollback.MaxPacketSize && len(content) <= maxContent {
				t.Errorf("an answer of %d bytes", len(p.data))
			}
			return true
		}
		socket := &socket{conn: &end{network: n}}
		host := hostJob.newMeeting(socket)
		host.local = fixtures.Must(hostJob.introduce(1, nil))
		door := newDoor(host)
		door.judge(&caller{hello: theirs, answer: host.local, key: testKey, sealer: host.greetings, watchesOnly: watchesOnly}, &datagram{from: guestAddress})
		if places := door.table.places; places[1].held || watchesOnly && (places[2].held || places[3].held) {
			t.Fatalf("%+v got a seat that it may not have", theirs)
		}

		g := &guest{meeting: guestJob.newMeeting(socket), hostAddress: hostAddress}
		g.local, g.seat = hello, 2
		g.follow(&theirs)
		if err := errors.Join(guestJob.agreed(g.meeting).Validate(), hostJob.agreed(host).Validate()); err != nil {
			t.Fatal(err)
		}
	})
}

func FuzzTrail(f *testing.F) {
	ours := []mark{{61, []uint32{1, 2}}, {62, []uint32{3, 4}}}
	f.Add(splitTrail(1, ours)[0].encode())
	f.Fuzz(func(t *testing.T, content []byte) {
		part, ok := parseTrailPart(content)
		if !ok {
			return
		}
		if !bytes.Equal(part.encode(), content) {
			t.Fatalf("%+v is written differently", part)
		}
		if f := narrow(finding{agreed: 60, differed: 120}, []string{"a", "b"}, ours, part.marks); f.agreed < 60 || f.agreed >= f.differed || f.differed > 120 {
			t.Fatalf("%+v", f)
		}
	})
}

func FuzzKey(f *testing.F) {
	f.Add("key = " + testKeyText + " # note\n")
	f.Fuzz(func(t *testing.T, text string) {
		key, err := ParseKey(text)
		if err == nil && len(key.secret()) != keySize || err != nil && keyWord.MatchString(err.Error()) {
			t.Fatal(err)
		}
	})
}

func FuzzAddress(f *testing.F) {
	f.Add("[::1]:7000")
	f.Add("localhost")
	f.Add("[::0%0000")
	f.Add("::%0000")
	f.Fuzz(func(t *testing.T, text string) {
		if address, err := ParseAddress(text); err == nil {
			if again, err := ParseAddress(address.String()); err != nil || again != address {
				t.Fatalf("%v reads back as %v, %v", address, again, err)
			}
		}
	})
}

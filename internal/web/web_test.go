package web

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
)

const patience = 20 * time.Second

func arena() *sim.Game { return fixtures.Must(games.Open(sim.Source{Kind: sim.Arena})) }

func openPage(t *testing.T) *Page {
	page, _, err := open(t.Context(), 0, arena(), view{Pads: 2})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { page.Close(Ending{}) })
	return page
}

func originOf(page *Page) string { return "http://" + fixtures.Must(url.Parse(page.Address)).Host }

// browser stands in for the page's script.
type browser struct {
	t    *testing.T
	ctx  context.Context
	conn *websocket.Conn
}

func visit(t *testing.T, page *Page) browser {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	conn, _, err := websocket.Dial(ctx, page.Address+socketName, &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {originOf(page)}}})
	if err != nil {
		t.Fatal(err)
	}
	conn.SetReadLimit(-1)
	t.Cleanup(func() { _ = conn.CloseNow() })
	b := browser{t, ctx, conn}
	b.until(func(u update) bool { return u.View != nil })
	return b
}

func (b browser) send(requests ...request) {
	b.t.Helper()
	for _, r := range requests {
		if err := wsjson.Write(b.ctx, b.conn, r); err != nil {
			b.t.Fatal(err)
		}
	}
}

// until reads up to an update, and returns the binary messages before it.
func (b browser) until(wanted func(update) bool) (binaries [][]byte) {
	b.t.Helper()
	for {
		kind, data, err := b.conn.Read(b.ctx)
		if err != nil {
			b.t.Fatal(err)
		}
		var u update
		if kind == websocket.MessageBinary {
			binaries = append(binaries, data)
		} else if err := json.Unmarshal(data, &u); err != nil {
			b.t.Fatal(err)
		} else if wanted(u) {
			return binaries
		}
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never:", what)
		}
	}
}

func TestOnlyThePrintedAddressAndThePageItselfGetIn(t *testing.T) {
	page := openPage(t)
	own := originOf(page)
	if !regexp.MustCompile(`^http://127\.0\.0\.1:\d+/[A-Z2-7]{26}/$`).MatchString(page.Address) || strings.HasSuffix(openPage(t).Address, page.Address[len(own):]) {
		t.Fatal("the address is", page.Address)
	}
	local := strings.Replace(own, "127.0.0.1", "localhost", 1)
	for name, c := range map[string]struct {
		address, host, origin string
		want                  int
	}{
		"the page":                   {address: page.Address, want: http.StatusOK},
		"without its last slash":     {address: strings.TrimSuffix(page.Address, "/"), want: http.StatusOK},
		"a script, as localhost":     {page.Address + "main.js", local[len("http://"):], local, http.StatusOK},
		"no token":                   {address: own, want: http.StatusForbidden},
		"a script without a token":   {address: own + "/main.js", want: http.StatusForbidden},
		"a token cut short":          {address: page.Address[:len(page.Address)-2] + "/", want: http.StatusForbidden},
		"another name for the host":  {address: page.Address, host: "example.invalid", want: http.StatusForbidden},
		"from another origin":        {address: page.Address, origin: "http://example.invalid", want: http.StatusForbidden},
		"a file beside the page":     {address: page.Address + "../server.go", want: http.StatusBadRequest},
		"the socket":                 {address: page.Address + socketName, origin: own, want: http.StatusSwitchingProtocols},
		"the socket, with no token":  {address: own + "/" + socketName, origin: own, want: http.StatusForbidden},
		"the socket, with no origin": {address: page.Address + socketName, want: http.StatusForbidden},
		"the socket, from a port":    {address: page.Address + socketName, origin: own + "0", want: http.StatusForbidden},
	} {
		r := fixtures.Must(http.NewRequestWithContext(t.Context(), http.MethodGet, c.address, nil))
		r.Host, r.Header = c.host, http.Header{
			"Connection": {"upgrade"}, "Upgrade": {"websocket"}, "Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {"AAAAAAAAAAAAAAAAAAAAAA=="},
		}
		if c.origin != "" {
			r.Header.Set("Origin", c.origin)
		}
		response := fixtures.Must(http.DefaultClient.Do(r))
		_ = response.Body.Close()
		if response.StatusCode != c.want {
			t.Errorf("%s: status %d, want %d", name, response.StatusCode, c.want)
		}
		if got := response.Header.Get("Content-Security-Policy"); c.want == http.StatusOK && (!strings.HasPrefix(got, "default-src 'none'") || strings.Contains(got, "unsafe")) {
			t.Errorf("%s: the policy is %q", name, got)
		}
	}
}

func TestThePageNamesNoOtherAddress(t *testing.T) {
	for _, name := range fixtures.Must(fs.Glob(assets, "page/*")) {
		text := strings.ReplaceAll(string(fixtures.Must(assets.ReadFile(name))), `xmlns="http://www.w3.org/2000/svg"`, "")
		if found := regexp.MustCompile(`\w://\S*`).FindString(text); found != "" {
			t.Errorf("%s has %s", name, found)
		}
	}
}

func TestATakenPortIsRefused(t *testing.T) {
	port := fixtures.Must(strconv.ParseUint(fixtures.Must(url.Parse(openPage(t).Address)).Port(), 10, 16))
	if _, _, err := open(t.Context(), uint16(port), arena(), view{}); !errors.Is(err, ErrPort) {
		t.Error("got", err)
	}
}

func TestAGameWithoutAPictureIsRefused(t *testing.T) {
	game := arena()
	game.Lacks = []sim.Lack{sim.NoPicture}
	if _, _, err := open(t.Context(), 0, game, view{}); !errors.Is(err, sim.NoPicture) {
		t.Error("got", err)
	}
}

func TestATapIsPlayedOnce(t *testing.T) {
	page := openPage(t)
	visit(t, page).send(request{Pads: []uint16{pad.B | pad.Power, pad.A, pad.X}}, request{Pads: []uint16{0, pad.Y}, Do: doStep})
	<-page.commands
	var got []uint16
	for range 2 {
		got = append(got, page.pads[0].Pad(), page.pads[1].Pad(), page.pads[2].Pad())
	}
	if want := []uint16{pad.B, pad.A | pad.Y, 0, 0, pad.Y, 0}; !slices.Equal(got, want) {
		t.Errorf("got %04x, want %04x", got, want)
	}
}

func TestALostPageReleasesThePad(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(*Page, browser){
		"closed":  func(_ *Page, b browser) { _ = b.conn.CloseNow() },
		"silent":  func(*Page, browser) {},
		"garbled": func(_ *Page, b browser) { _ = b.conn.Write(b.ctx, websocket.MessageText, []byte(`{"pads":[-1]}`)) },
		"too long": func(_ *Page, b browser) {
			_ = wsjson.Write(b.ctx, b.conn, request{Pads: slices.Repeat([]uint16{pad.B}, maxRequestBytes)})
		},
		"replaced": func(page *Page, b browser) {
			visit(b.t, page)
			if _, _, err := b.conn.Read(b.ctx); websocket.CloseStatus(err) != statusReplaced {
				b.t.Error("the first browser got", err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			page := openPage(t)
			b := visit(t, page)
			b.send(request{Pads: []uint16{pad.B}})
			eventually(t, "pressed", func() bool { return page.pads[0].Pad() == pad.B })
			lose(page, b)
			b.conn.CloseRead(b.ctx)
			eventually(t, "released", func() bool { return page.pads[0].Pad() == 0 })
			if name != "silent" && <-page.commands != doPause {
				t.Error("play was not paused")
			}
		})
	}
}

// counting shows its frame's number in every pixel and sample.
type counting struct {
	sim.Instance
	frame uint16
}

func (c counting) Picture() (sim.Picture, error) {
	return sim.Picture{Width: 256, Height: 224, BGR555: slices.Repeat([]uint16{c.frame}, 256*224)}, nil
}
func (c counting) Sound() ([]int16, error) { return slices.Repeat([]int16{int16(c.frame)}, 2*500), nil }
func (c counting) SampleRate() int         { return 30000 }

func TestAPageThatFallsBehindSkipsToThePresent(t *testing.T) {
	const frames = 1000
	page := openPage(t)
	b := visit(t, page)
	for frame := range frames { // and the browser reads nothing meanwhile
		page.addTick(tick{Frame: frame})
		if err := page.Show(counting{frame: uint16(frame)}); err != nil {
			t.Fatal(err)
		}
	}
	b.send(request{Seen: true})
	messages := b.until(func(u update) bool {
		if len(u.Ticks) > maxTicks {
			t.Errorf("%d ticks were kept", len(u.Ticks))
		}
		return u.Ticks != nil && u.Ticks[len(u.Ticks)-1].Frame == frames-1
	})
	if len(messages) > 2*(maxUnseen+1) {
		t.Fatalf("%d messages were queued", len(messages))
	}
	picture, sound := messages[len(messages)-2], messages[len(messages)-1]
	if last := binary.LittleEndian.Uint16(picture[len(picture)-2:]); picture[0] != kindBGR555 || last != frames-1 {
		t.Errorf("the last picture is of frame %d", last)
	}
	if samples := (len(sound) - 12) / 4; sound[0] != kindSound || samples > 6000 || binary.LittleEndian.Uint16(sound[len(sound)-2:]) != frames-1 {
		t.Errorf("%d samples were kept", samples)
	}
}

func TestTheEndingArrivesAndThePortCloses(t *testing.T) {
	page := openPage(t)
	b := visit(t, page)
	go page.Close(Ending{Headline: "over"})
	b.until(func(u update) bool { return u.View.Phase == ended && u.View.Ending.Headline == "over" })
	if _, _, err := b.conn.Read(b.ctx); websocket.CloseStatus(err) != websocket.StatusNormalClosure {
		t.Error("the socket ended with", err)
	}
	eventually(t, "closed", func() bool {
		response, err := http.Get(page.Address)
		if err == nil {
			_, _ = io.Copy(io.Discard, response.Body)
			_ = response.Body.Close()
		}
		return err != nil
	})
}

func TestPaceNeverDriftsAndCountsWhatItLoses(t *testing.T) {
	rate := arena().Rate
	rapid.Check(t, func(rt *rapid.T) {
		work := rapid.SliceOfN(rapid.SampledFrom([]time.Duration{0, 0, 0, 0, 3, 16, 40, 500}), 1, 200).Draw(rt, "ms of work")
		var p pace
		var early, late time.Duration
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			for frame, ms := range work {
				p.await(t.Context(), rate.Span(int64(frame)))
				off := time.Since(began) - p.lost - rate.Span(int64(frame))
				early, late = min(early, off), max(late, off)
				time.Sleep(ms * time.Millisecond)
			}
		})
		worst := slices.Max(append(work[:len(work)-1], 0))
		if early < 0 || late > maxCatchUp || worst <= 16 && late+p.lost > 0 || worst == 500 && p.speedPct() >= leastSpeedPct {
			rt.Fatalf("from %v to %v off, with %v lost", early, late, p.lost)
		}
	})
}

func TestAHostThatLosesTimeIsWarnedOf(t *testing.T) {
	m := Match{pace: pace{played: time.Minute, lost: 500 * time.Millisecond}}
	if m.Warnings() != nil {
		t.Error("a hiccup gave", m.Warnings())
	}
	if m.pace.lost = 20 * time.Second; !strings.Contains(strings.Join(m.Warnings(), ""), "at 75% of the console's speed") {
		t.Error("got", m.Warnings())
	}
}

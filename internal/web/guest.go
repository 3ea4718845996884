package web

import (
	"context"
	"net/http"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

const (
	// maxUnseen pictures may be on their way, so a slow browser skips some and never shows old ones.
	maxUnseen = 3
	// silence releases the pads. The page repeats them four times as often.
	silence         = time.Second
	maxRequestBytes = 1024
	// statusReplaced tells a browser that another has opened the page.
	statusReplaced websocket.StatusCode = 4000
)

// guest is one browser's socket.
type guest struct {
	conn *websocket.Conn
	news chan struct{}
	gone chan struct{}

	// The page's lock guards these.
	owedView, owedPicture bool
	unseen                int
}

func (g *guest) wake() {
	select {
	case g.news <- struct{}{}:
	default:
	}
}

func (p *Page) serveSocket(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	conn.SetReadLimit(maxRequestBytes)
	g := &guest{conn: conn, news: make(chan struct{}, 1), gone: make(chan struct{}), owedView: true, owedPicture: true}
	ctx, hangUp := context.WithCancel(context.WithoutCancel(r.Context()))
	p.replace(nil, g)
	go func() {
		defer close(g.gone)
		defer func() { _ = conn.CloseNow() }() // it may be closed already
		p.send(ctx, g)
	}()
	p.receive(ctx, g)
	p.replace(g, nil)
	hangUp()
}

// replace seats a guest in place of any other, or else sees one off. Either releases the pads.
func (p *Page) replace(leaving, coming *guest) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if coming == nil && p.guest != leaving {
		return
	}
	if old := p.guest; old != nil {
		if p.order(doPause); coming != nil {
			go func() { _ = old.conn.Close(statusReplaced, "") }() // it may be closed already
		}
	}
	p.guest, p.sound = coming, nil
	p.hold(nil)
}

// from acts on a guest's word, unless another has taken its place.
func (p *Page) from(g *guest, act func()) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.guest == g {
		act()
	}
}

func (p *Page) receive(ctx context.Context, g *guest) {
	release := time.AfterFunc(silence, func() { p.from(g, func() { p.hold(nil) }) })
	defer release.Stop()
	for {
		var r request
		if wsjson.Read(ctx, g.conn, &r) != nil {
			return
		}
		release.Reset(silence)
		p.from(g, func() {
			if r.Pads != nil {
				p.hold(r.Pads)
			}
			if r.Do != "" {
				p.order(r.Do)
			}
			if r.Seen && g.unseen > 0 {
				g.unseen--
				g.wake()
			}
		})
	}
}

// parcel is what a guest is owed at one moment.
type parcel struct {
	update
	picture, sound []byte
}

// pack reuses the buffers of the last parcel.
func (p *Page) pack(g *guest, last parcel) parcel {
	next := parcel{picture: last.picture[:0], sound: last.sound[:0]}
	p.from(g, func() {
		if g.owedView {
			next.View, g.owedView = new(p.view), false
		}
		if g.unseen >= maxUnseen && p.view.Phase != ended {
			return
		}
		next.Ticks, p.ticks = p.ticks, nil
		if g.owedPicture && p.picture != nil {
			next.picture, g.owedPicture = append(next.picture, p.picture...), false
			g.unseen++
		}
		if len(p.sound) > 0 {
			next.sound, p.sound = appendSound(next.sound, p.sampleRate, p.sound), p.sound[:0]
		}
	})
	return next
}

// send is the only one to wait for the browser.
func (p *Page) send(ctx context.Context, g *guest) {
	var due parcel
	for {
		due = p.pack(g, due)
		for _, message := range [][]byte{due.picture, due.sound} {
			if len(message) > 0 && g.conn.Write(ctx, websocket.MessageBinary, message) != nil {
				return
			}
		}
		if (due.View != nil || due.Ticks != nil) && wsjson.Write(ctx, g.conn, due.update) != nil {
			return
		}
		if due.View != nil && due.View.Phase == ended {
			_ = g.conn.Close(websocket.StatusNormalClosure, "") // all has been said
			return
		}
		select {
		case <-g.news:
		case <-ctx.Done():
			return
		}
	}
}

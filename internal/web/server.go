// Package web lets a person play: it serves one embedded page on loopback, sends
// it pictures and sound, and takes its pads. Nothing that plays ever waits for the page.
package web

import (
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"fmt"
	"io/fs"
	"mime"
	"net"
	"net/http"
	"net/netip"
	"path"
	"slices"
	"strings"
	"time"
)

//go:embed page
var assets embed.FS

const (
	socketName = "socket"
	// policy lets the page load its own files and open its own socket, and makes no markup of a string.
	policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src ws://%s; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
	headerTimeout = 10 * time.Second
)

// door lets in only the browser that was given the address.
type door struct {
	token string
	// hosts are the names of this server. Any other is a foreign name that was pointed at loopback.
	hosts  []string
	socket http.HandlerFunc
}

// listen serves on a port of loopback, or on any free one for 0, and returns the address to open.
func listen(port uint16, socket http.HandlerFunc) (*http.Server, string, error) {
	setTypes()
	loopback := netip.AddrFrom4([4]byte{127, 0, 0, 1})
	listener, err := net.ListenTCP("tcp4", net.TCPAddrFromAddrPort(netip.AddrPortFrom(loopback, port)))
	if err != nil {
		return nil, "", fmt.Errorf("%w: %w", ErrPort, err)
	}
	host := listener.Addr().String()
	d := &door{rand.Text(), []string{host, strings.Replace(host, loopback.String(), "localhost", 1)}, socket}
	server := &http.Server{Handler: d, ReadHeaderTimeout: headerTimeout}
	go func() { _ = server.Serve(listener) }() // it ends with the server
	return server, "http://" + host + "/" + d.token + "/", nil
}

func (d *door) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	token, name, inFolder := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	origin := r.Header.Get("Origin")
	switch {
	case !slices.Contains(d.hosts, r.Host):
		http.Error(w, "This page answers only as "+strings.Join(d.hosts, " or ")+".", http.StatusForbidden)
	case origin != "http://"+r.Host && (origin != "" || name == socketName):
		http.Error(w, "Only the page itself may ask for this.", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(token), []byte(d.token)) != 1:
		http.Error(w, "Open the whole address that snesbench printed. It is new at every start.", http.StatusForbidden)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		http.Error(w, "This page takes only GET.", http.StatusMethodNotAllowed)
	case !inFolder:
		http.Redirect(w, r, "/"+d.token+"/", http.StatusFound)
	case name == socketName:
		d.socket(w, r)
	default:
		serveAsset(w, r, name)
	}
}

// setTypes overrides Windows, in whose registry scripts are often plain text. It reads
// the system's tables, which no other command should wait for.
func setTypes() {
	for ending, kind := range map[string]string{".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"} {
		_ = mime.AddExtensionType(ending, kind) // it fails only on a malformed one
	}
}

func serveAsset(w http.ResponseWriter, r *http.Request, name string) {
	for key, value := range map[string]string{
		"Content-Security-Policy":      fmt.Sprintf(policy, r.Host),
		"Cross-Origin-Opener-Policy":   "same-origin",
		"Cross-Origin-Resource-Policy": "same-origin",
		"Referrer-Policy":              "no-referrer",
		"X-Content-Type-Options":       "nosniff",
		"Cache-Control":                "no-store",
	} {
		w.Header().Set(key, value)
	}
	page, _ := fs.Sub(assets, "page") // it is embedded
	http.ServeFileFS(w, r, page, path.Clean("/"+name))
}

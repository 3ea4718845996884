package far

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"net/netip"
	"os"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/session/udp"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store/rundir"
)

func TestAnotherRevisionIsNamedBeforeAPortIsOpened(t *testing.T) {
	s := spec.New(fixtures.Must(games.Open(sim.Source{Kind: sim.Arena})), 1)
	s.Game.Revision = 99
	for format, want := range map[int]string{orderFormat: "on this machine and 99 on yours", orderFormat + 1: "install the same version"} {
		e := envelope{Format: format, Key: udp.NewKeyText(), Spec: fixtures.Must(s.Header(0)).Config}
		var out bytes.Buffer
		err := Serve(t.Context(), bytes.NewReader(fixtures.Must(json.Marshal(e))), &out, nil)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), e.Key) || out.Len() > 0 {
			t.Errorf("got %v and %q, want %q", err, &out, want)
		}
	}
}

func TestOnlyTheFilesOfARunAreTaken(t *testing.T) {
	for _, entry := range []tar.Header{
		{Name: "../" + rundir.Summary}, {Name: ".profile"}, {Name: rundir.Events},
		{Name: rundir.Summary, Typeflag: tar.TypeSymlink, Linkname: "elsewhere"},
	} {
		var sent bytes.Buffer
		archive, folder := tar.NewWriter(&sent), t.TempDir()
		if archive.WriteHeader(&tar.Header{Name: rundir.Events}) != nil || archive.WriteHeader(&entry) != nil || archive.Close() != nil {
			t.Fatal("no archive")
		}
		var staged files.Staged
		_, err := unpack(&sent, folder, &staged)
		if staged.Discard(); err == nil || !strings.Contains(err.Error(), "no part of a run") || len(fixtures.Must(os.ReadDir(folder))) > 0 {
			t.Errorf("%s: %v", entry.Name, err)
		}
	}
}

func TestWhereTheFarSideListens(t *testing.T) {
	for _, c := range [][3]string{
		{"192.0.2.1:7000", "192.0.2.9 5000 10.0.0.1 22", ":7000"},
		{"127.0.0.1:0", "127.0.0.1 5000 127.0.0.1 22", "127.0.0.1:0"},
		{"127.0.0.1:7000", "10.0.0.1 5000 10.0.0.2 22", "10.0.0.2:7000"}, // a container's forwarded ports
	} {
		order := Order{Target: netip.MustParseAddrPort(c[0])}
		if got := order.address(c[1]).String(); got != c[2] {
			t.Errorf("%q: got %s", c, got)
		}
	}
}

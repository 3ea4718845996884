package spec

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

func resolveArgs(folder string, args ...string) (Job, error) {
	var given Settings
	for i := 0; i < len(args); i += 2 {
		name := strings.TrimPrefix(args[i], "--")
		if err := Check(name, args[i+1]); err != nil {
			return Job{}, err
		}
		given = append(given, Setting{name, args[i+1]})
	}
	return (&Resolver{Folder: folder}).Match(given)
}

func TestAGroupRepeatsFromItsCommandAndItsHeader(t *testing.T) {
	folder := t.TempDir()
	write(t, filepath.Join(folder, "my link.toml"), "[from1]\ndelay = \"70ms\"\n")
	job, err := resolveArgs(folder, "spectator", "Peer=6, Freeze_Every=5s, freeze-for=1s", "spectator", "peer=6,join=3s", "sim", "arena", "players", "4",
		"spectators", "2", "frame-cost", "1ms", "on-desync", "RESYNC", "leave", "peer=3,at=20s,back=30s", "leave", "peer=2,at=1.5s", "drop-after", "1s",
		"link", "3-2=delay 80ms loss 5%", "link", "3=wifi", "link", "4=my link.toml", "phase", "link=2,from=3,start=1s,duration=1s,loss=100%")
	if err != nil {
		t.Fatal(err)
	}
	s := job.Spec
	if again, err := resolveArgs("", s.Args(job.Origin)...); err != nil || !reflect.DeepEqual(again.Spec, s) {
		t.Errorf("%s gives %+v, %v", s.Command(job.Origin), again.Spec, err)
	}
	header, _ := s.Header(0)
	stored, err := Decode(header.Config)
	want, _ := json.Marshal(s.SessionConfig())
	if got, _ := json.Marshal(stored.SessionConfig()); err != nil || string(got) != string(want) || stored.Format != Format || strings.Contains(string(header.Config), folder) {
		t.Errorf("%s: %v", header.Config, err)
	}
	if late := s.SessionConfig().Peers[5]; late.JoinAt != 3*time.Second || late.Computer.FrameCost.Std() != time.Millisecond || late.Computer.FreezeFor.Std() != time.Second {
		t.Errorf("the late spectator is %+v", late)
	}
	for ends, name := range map[Ends]string{{2, 3}: "delay 80ms loss 5%", {1, 3}: "wifi", {3, 4}: "my link.toml", {1, 2}: "natural"} {
		if got := s.LinkOf(ends.A, ends.B).Name; got != name {
			t.Errorf("link %v is %s, want %s", ends, got, name)
		}
	}
	for _, link := range s.SessionConfig().Links[len(s.Links):] {
		if phased := link.A == 3 && link.B == 2; (len(link.Profile.From1.Phases) == 1) != phased || link.Profile.From2.Phases != nil {
			t.Errorf("%+v", link)
		}
	}
}

func TestImpossibleGroupsSayWhy(t *testing.T) {
	for _, c := range [][3]string{
		{"spectators", "33", "0 to 32"},
		{"spectator", "2", "--spectators gives their number"},
		{"spectator", "peer=2,join=1s", "not a spectator"},
		{"spectator", "peer=4,join=61s", "after the match"},
		{"spectator", "peer=4,at=1s", "use join"},
		{"leave", "peer=3", "give peer, at"},
		{"leave", "peer=3,at=20s,back=10s", "later than at"},
		{"leave", "peer=3,at=1s,at=2s", "each key once"},
		{"leave", "peer=5,at=1s", "peers are 1 to 4"},
		{"leave", "peer=1,at=1s,back=2s", "the host"},
		{"leave", "peer=3,at=2m", "after the match"},
		{"drop-after", "10s", "less than the time-out"},
		{"on-desync", "ignore", "neither stop nor resync"},
		{"link", "wifi", "PEERS=LINK"},
		{"link", "2-2=wifi", "nor a pair"},
		{"link", "2-4=wifi", "no link from peer 2 to peer 4"},
		{"link", "3=wify", "no profile or file"},
		{"link", "3=delay soon", "soon"},
		{"phase", "link=2-3,from=1,loss=1%", "fits no packets"},
		{"protocol", "backstep", "only the default protocol"},
	} {
		if _, err := resolveArgs("", "sim", "arena", "players", "3", "spectators", "1", c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s %q gives %v, want %q", c[0], c[1], err, c[2])
		}
	}
}

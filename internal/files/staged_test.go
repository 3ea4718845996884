package files

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func contentsOf(folder string) map[string]string {
	contents := map[string]string{}
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(filepath.Join(folder, name)) // a folder has none
		contents[name] = string(data)
		return err
	})
	return contents
}

func TestASetIsReplacedWholeOrNotAtAll(t *testing.T) {
	defer func() { Fault = nil }()
	errDisk := errors.New("the disk failed")
	names := rapid.SliceOfDistinct(rapid.SampledFrom([]string{"a", "b", "c", "d"}), rapid.ID)
	rapid.Check(t, func(rt *rapid.T) {
		folder := t.TempDir()
		for _, name := range append(names.Draw(rt, "older"), "stale") {
			if err := os.WriteFile(filepath.Join(folder, name), []byte("older "+name), 0o600); err != nil {
				rt.Fatal(err)
			}
		}
		older, newer := contentsOf(folder), contentsOf(folder)
		steps := rapid.IntRange(0, 40).Draw(rt, "steps before the failure")
		Fault = func(string, string) error {
			if steps--; steps == -1 {
				return errDisk
			}
			return nil
		}
		staged := Staged{Replace: true}
		err := staged.Remove(filepath.Join(folder, "stale"))
		delete(newer, "stale")
		newer["new"], newer["new/deep"] = "", ""
		for _, name := range append(names.Draw(rt, "newer"), "new/deep/e") {
			out, createErr := staged.Create(filepath.Join(folder, name))
			if err = errors.Join(err, createErr); err == nil {
				newer[name] = "newer " + name
				_, err = out.WriteString(newer[name])
			}
		}
		if err == nil {
			_, err = staged.Commit()
		}
		staged.Discard()
		want := newer
		if steps < 0 {
			want = older
		}
		if got := contentsOf(folder); !maps.Equal(got, want) || errors.Is(err, errDisk) != (steps < 0) || err != nil && strings.Contains(err.Error(), ".snesbench") {
			rt.Fatalf("%v\n got %q\nwant %q", err, got, want)
		}
	})
}

func TestWriteGoesWhereAShellWould(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs links and permissions")
	}
	t.Chdir(t.TempDir())
	err := errors.Join(os.WriteFile("private", nil, 0o600), os.Mkdir("in", 0o700), os.Symlink("../private", "in/link"), os.Symlink("absent", "dangling"))
	for _, path := range []string{"in/link", "dangling", os.DevNull} {
		err = errors.Join(err, Write(path, []byte(path)))
	}
	want := map[string]string{".": "", "in": "", "private": "in/link", "in/link": "in/link", "absent": "dangling", "dangling": "dangling"}
	if got := contentsOf("."); err != nil || !maps.Equal(got, want) {
		t.Errorf("%q, %v", got, err)
	}
	if info, err := os.Stat("private"); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the permissions are %v (%v)", info.Mode(), err)
	}
	if err := Write("no/folder", nil); !errors.Is(err, fs.ErrNotExist) || err.Error() != "cannot write no/folder: no such file or directory" {
		t.Error(err)
	}
	for _, twins := range [][2]string{{"private", "in/link"}, {"new", "in/../new"}} {
		if CheckOutputs(twins[:]) == nil || CheckOutputs(twins[:1], twins[1]) == nil {
			t.Errorf("%q pass for two files", twins)
		}
	}
	if err := CheckOutputs([]string{os.DevNull, os.DevNull, "", "new"}, "private", ""); err != nil {
		t.Error(err)
	}
}

func TestAFolderHasOneWriter(t *testing.T) {
	folder := t.TempDir()
	for range 2 {
		lock, err := LockFolder(folder)
		if _, second := LockFolder(folder); err != nil || second == nil {
			t.Fatalf("%v, and then %v", err, second)
		}
		if lock.Release(); len(contentsOf(folder)) != 1 {
			t.Errorf("it left %q", contentsOf(folder))
		}
	}
}

func TestEndings(t *testing.T) {
	for path, lies := range map[string]bool{"a.wav": false, "a.WAV": false, "a": false, "a.take2": false, "a.mp3/b": false, "a.MP3": true, "a.wav.zip": true} {
		if err := CheckEnding(path, "sound", ".wav"); (err != nil) != lies {
			t.Errorf("%s: %v", path, err)
		}
	}
}

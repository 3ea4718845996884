package predict

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFolderOfInputsFiles(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{"a.txt": "80 0\n0 0\n", "b.CSV": "p1,p2\n0,80\n0,0\n", "notes.txt": "Played at home.\n", "README.md": "Hello.\n"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	result, err := Run(t.Context(), []string{folder}, Options{Ahead: []int{1}})
	if err != nil || len(result.Recordings) != 2 || len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], "notes.txt") {
		t.Errorf("got %d recordings, %q, %v", len(result.Recordings), result.Warnings, err)
	}
}

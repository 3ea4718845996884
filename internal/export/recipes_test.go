package export

import "testing"

func TestAPackedWarningNamesAFileByItsLastName(t *testing.T) {
	for warning, want := range map[string]string{
		"/home/a b/x.bk2: it is short: see a/b": "x.bk2: it is short: see a/b", `C:\Users\a\x.bk2: it is short`: "x.bk2: it is short",
		"../a/x.bk2: it is short": "x.bk2: it is short", "movies/x.bk2: it is short": "movies/x.bk2: it is short", "wifi: 1/2: odd": "wifi: 1/2: odd",
	} {
		if got := withoutPaths([]string{warning})[0]; got != want {
			t.Errorf("%q became %q", warning, got)
		}
	}
}

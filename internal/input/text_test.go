package input

import "testing"

func TestRowsThatWouldMoveLaterPressesAreNeverSilent(t *testing.T) {
	want := frames{{0x80, 0}, {0x10, 0}}
	wantFrames(t, []byte("p1,p2\n80,0\n,\n,\n10,0\n"), want, "2 rows of empty cells, the first at line 3")
	wantFrames(t, []byte(",\np1,p2\n,\n80,0\n\n10,0\n,\n"), want, "line 3")
	wantFrames(t, []byte(",\np1,p2\n80,0\n\n10,0\n,\n"), want, "")
	wantFrames(t, []byte("frame,p1,p2\n1,80,0\n,,\n2,10,0\n"), want, "")
	wantFrames(t, []byte("Frame #;p1;p2\n60;80;0\n61;10;0\n"), want, "")
	wantRefusal(t, []byte("frame,p1,p2\n0,80,0\n60,10,0\n"), "line 3: frame 60 stands where frame 1 should")
	wantRefusal(t, []byte("p1 p2 tick\n80 0 1\n10 0 0\n"), "frame 0 stands where frame 2 should")
}

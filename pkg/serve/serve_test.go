package serve

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/pkg/rollback"
)

// diary is a game that notes what it is asked.
type diary struct {
	notes []string
	state struct {
		HP     [2]int8
		Speed  float32
		hidden uint16
		Items  map[string]bool
		Self   any
		None   *int
	}
}

func (d *diary) RunBatch(batch *rollback.Batch, sums []uint64) ([]uint64, error) {
	for op, row := range batch.All() {
		if d.notes = append(d.notes, fmt.Sprintf("%v slot %d %x", op, op.Slot, row)); op.Kind == rollback.OpChecksum {
			sums = append(sums, 0xabc)
		}
	}
	return sums, nil
}

func (d *diary) Fields() any                { return &d.state }
func (d *diary) Export(int) ([]byte, error) { return []byte("S"), nil }
func (d *diary) Import(state []byte) error {
	if string(state) != "S" {
		return errors.New("not\nours")
	}
	return nil
}

func (d *diary) Draw() image.Image {
	picture := image.NewGray(image.Rect(5, 5, 7, 6))
	picture.SetGray(6, 5, color.Gray{'A'})
	return picture
}

func (d *diary) talk(requests ...string) (hello, answers string, err error) {
	var out strings.Builder
	about := About{Name: "Diary", MaxPlayers: 4, InputBytes: 3, Layout: []string{"axis 2 u8 255 r"}}
	err = serve(strings.NewReader("hello 1 game 3 more\n"+strings.Join(requests, "\n")+"\n"), &out, about,
		func(int) (rollback.SessionGame, any) { return d, d })
	hello, answers, _ = strings.Cut(out.String(), "ready\n")
	return hello, answers, err
}

func same(t *testing.T, got string, want ...string) {
	t.Helper()
	if want := strings.Join(want, "\n"); strings.TrimSuffix(got, "\n") != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestRequestsBecomeOperations(t *testing.T) {
	var d diary
	const step = "step 1 010203 040506 070809"
	hello, answers, err := d.talk(step, "save 7", step, "hash", "hash 7", "load 7", "export", "import 5 0000006453", "import 5 0000000154", step)
	if err != nil {
		t.Fatal(err)
	}
	same(t, hello, "hello 1 game", "name Diary", "rate 60/1", "players 2 4", "input 3", "axis 2 u8 255 r", "can time fields flip picture state")
	same(t, answers, "hash abc", "hash abc", "state raw:5", "\x00\x00\x00\x01Sok", "refused not ours")
	const ran = " 0102 0405 shown slot 0 [102 300 405 600 708 900]"
	same(t, strings.Join(d.notes, "\n"), "advance 0"+ran, "save 1 slot 7 []", "advance 1"+ran,
		"save 2 slot 4096 []", "checksum 2 slot 4096 []", "checksum 1 slot 7 []", "load 1 slot 7 []", "advance 100"+ran)
}

func TestFieldsAndPicture(t *testing.T) {
	var d diary
	d.state.Items, d.state.Self = map[string]bool{"b": true, "a c": false}, &d.state
	_, answers, _ := d.talk("flip HP[1] 7", "flip Speed 0", "flip HP[1] 8", "flip hidden 0", "flip MP 0", "fields", "picture")
	same(t, answers, "ok", "ok", "refused the field has 8 bits", "refused only an exported number outside a map can be flipped",
		"refused there is no such field", "field HP[0] 0", "field HP[1] -128", "field Speed 1e-45", "field hidden 0",
		`field Items["a\x20c"] false`, `field Items["b"] true`, `field Self "&"`, "field None nil", "end",
		"picture 2 1 rgba raw:8", "\x00\x00\x00\xffAAA\xff")
}

func TestNonsenseIsAnError(t *testing.T) {
	for _, request := range []string{"", "dance", "load 1", "save 4096", "hash x", "step 1 010203", "step 1 01 02 03", "import"} {
		if _, answers, err := new(diary).talk(request); err == nil || !strings.HasPrefix(answers, "error ") {
			t.Errorf("%q gave %q, %v", request, answers, err)
		}
	}
}

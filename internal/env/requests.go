package env

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/snesbench/snesbench/internal/observe"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/sim"
)

// maxSlots bounds the memory that a client's saved states take.
const maxSlots = 4096

// request is anything but a step or a reset.
type request struct {
	Do      string
	Machine int
	Player  int
	Seed    uint64
	Place   string
	Size    int
	Slot    int
	State   []byte
	Frames  int
	Draw    bool
	Inputs  []playerInput
}

// playerInput is a pad, or else a game's own bytes.
type playerInput struct {
	Pad   uint16
	Bytes []byte
}

func (s *server) answerJSON(ctx context.Context, body []byte) []byte {
	var r request
	var answer []byte
	err := json.Unmarshal(body, &r)
	switch {
	case err != nil:
	case r.Do == "finish":
		err = s.finishAll(ctx)
	case r.Machine < 0 || r.Machine >= len(s.machines):
		err = fmt.Errorf("there is no machine %d: they are 0 to %d", r.Machine, len(s.machines)-1)
	default:
		answer, err = s.machines[r.Machine].do(ctx, &r)
	}
	if err != nil {
		return appendMessage(nil, answerError, []byte(err.Error()))
	}
	return appendMessage(nil, answerBytes, answer)
}

func (m *machine) do(ctx context.Context, r *request) ([]byte, error) {
	_, looks := lookers[r.Do]
	player := cmp.Or(r.Player, m.Agents[0])
	switch {
	case !looks && r.Do != "start" && drivers[r.Do] == nil:
		return nil, fmt.Errorf("%q is not a request", r.Do)
	case !looks && (m.Linked || m.Folder != ""):
		return nil, fmt.Errorf("a machine that is driven by hand has no link, netcode or log, so %s is refused: leave those settings out, or use an Env", r.Do)
	case r.Do == "start":
		err := m.start(ctx, r.Seed)
		m.ended = true // such a machine is driven by advance, and has no score
		return nil, err
	case m.episode == nil:
		return nil, errNoEpisode
	case !slices.Contains(m.Agents, player):
		return nil, fmt.Errorf("player %d is not an agent", player)
	case looks:
		game, _ := m.episode.view(player)
		return lookers[r.Do](m.score.job.Game, game, r)
	case r.Slot < 0 || r.Slot >= maxSlots:
		return nil, fmt.Errorf("there is no slot %d: they are 0 to %d", r.Slot, maxSlots-1)
	}
	m.ended = true
	return nil, drivers[r.Do](m.episode.(*offline), r)
}

// lookers change nothing.
var lookers = map[string]func(*sim.Game, sim.Instance, *request) ([]byte, error){
	"peek": func(game *sim.Game, instance sim.Instance, r *request) ([]byte, error) {
		found, err := game.Places.FindBytes(instance, r.Place)
		if err != nil {
			return nil, err
		} else if r.Size < 0 {
			return nil, fmt.Errorf("cannot read %d bytes", r.Size)
		}
		return found.Read(instance, cmp.Or(r.Size, found.Len()))
	},
	"picture": func(_ *sim.Game, instance sim.Instance, _ *request) ([]byte, error) {
		picture, err := instance.Picture()
		size := image.Pt(picture.Width, picture.Height)
		if size.X*size.Y == 0 {
			return nil, cmp.Or(err, errors.New("no frame has been drawn yet"))
		}
		header := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, uint32(size.X)), uint32(size.Y))
		return picture.AppendRGB(header, size, image.Rectangle{Max: size}), err
	},
	"checksum": func(_ *sim.Game, instance sim.Instance, _ *request) ([]byte, error) {
		sum, err := instance.Checksum(sim.Live)
		return fmt.Appendf(nil, "%016x", sum), err
	},
	"export": func(_ *sim.Game, instance sim.Instance, _ *request) ([]byte, error) { return instance.Export(sim.Live) },
	"fields": func(_ *sim.Game, instance sim.Instance, _ *request) ([]byte, error) {
		return observe.FieldsJSON(instance)
	},
}

// drivers work the game directly.
var drivers = map[string]func(*offline, *request) error{
	"advance": (*offline).advance,
	"save": func(o *offline, r *request) error {
		err := o.game.Save(stepSlot + 1 + r.Slot)
		o.saved[r.Slot] = err == nil
		return err
	},
	"load": func(o *offline, r *request) error {
		if !o.saved[r.Slot] {
			return fmt.Errorf("slot %d holds no state", r.Slot)
		}
		o.takeHands()
		return o.game.Load(stepSlot + 1 + r.Slot)
	},
	"import": func(o *offline, r *request) error {
		o.takeHands()
		return o.game.Import(r.State)
	},
}

func (o *offline) advance(r *request) error {
	game := o.job.Game.Description
	switch {
	case r.Frames < 1:
		return fmt.Errorf("cannot play %d frames", r.Frames)
	case len(r.Inputs) > game.Players():
		return fmt.Errorf("there are %d inputs for %d players", len(r.Inputs), game.Players())
	case slices.ContainsFunc(r.Inputs, func(in playerInput) bool { return in.Bytes != nil && len(in.Bytes) != game.InputBytes() }):
		return fmt.Errorf("this game takes pads, or inputs of its own of %d bytes", game.InputBytes())
	case r.Draw:
		sim.WantPictures(o.game)
	}
	inputs, words := append(r.Inputs, make([]playerInput, game.Players()-len(r.Inputs))...), game.InputWords()
	row := make([]uint16, words*len(inputs))
	for left := r.Frames; left > 0; left-- {
		for seat, in := range inputs {
			in.fill(row[seat*words:][:words], o.hands[seat])
		}
		if err := cmp.Or(o.ctx.Err(), o.play(row, r.Draw && (left == 1 || left == 2 && o.job.Game.MayInterlace()))); err != nil {
			return err
		}
	}
	return nil
}

func (in playerInput) fill(words []uint16, hand func(uint16, []uint16)) {
	if in.Bytes == nil {
		hand(in.Pad, words)
		return
	}
	var bytes [pad.MaxBytes]byte
	copy(bytes[:], in.Bytes)
	for i := range words {
		words[i] = binary.BigEndian.Uint16(bytes[2*i:])
	}
}

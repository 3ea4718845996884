package verify

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
)

// request and reply are all that passes between Run and its second process.
type request struct {
	Game   sim.Description
	Source sim.Source
	Start  sim.Start
	Inputs pads
	Fault  *sim.Fault
}

type reply struct {
	Trace *trace
	State []byte
}

// Serve is the second process: it plays one request and writes the reply.
func Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	var asked request
	if err := json.NewDecoder(in).Decode(&asked); err != nil {
		return err
	}
	game, err := games.Reopen(asked.Game, asked.Source, asked.Start)
	if err != nil {
		return err
	}
	t, state, err := runner{game: game, inputs: asked.Inputs.frames(asked.Game), fault: asked.Fault}.play(ctx)
	if err != nil {
		return err
	}
	return json.NewEncoder(out).Encode(reply{t, state})
}

// playElsewhere is play in a process that the command starts, which calls Serve.
func (r runner) playElsewhere(ctx context.Context, command []string) (*trace, []byte, error) {
	source := r.game.Source
	source.LoadState, source.SRAM = "", "" // Start has their contents
	asked, err := json.Marshal(request{r.game.Description, source, r.game.Start, packInputs(r.inputs, r.game.Description), r.fault})
	if err != nil {
		return nil, nil, err
	}
	var complaint bytes.Buffer
	child := exec.CommandContext(ctx, command[0], command[1:]...)
	child.Stdin, child.Stderr = bytes.NewReader(asked), &complaint
	answer, err := child.Output()
	if err != nil {
		return nil, nil, fmt.Errorf("the second process failed (%w) %s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	var got reply
	if err := json.Unmarshal(answer, &got); err != nil {
		return nil, nil, fmt.Errorf("the second process's reply: %w", err)
	}
	return got.Trace, got.State, nil
}

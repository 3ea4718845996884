package libretro

import (
	"fmt"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/libretro/host"
)

// State fetches a snapshot as rollback uses it and checksums cover it.
func (c *Instance) State(slot int) (State, error) { return c.fetch(slot, false) }

func (c *Instance) fetch(slot int, forDisk bool) (State, error) {
	err := c.call(host.Request{Verb: host.Export, Number: slot, OnDisk: forDisk})
	return State{Core: c.library.Name, Bytes: c.reply.Data, RAM: c.reply.RAM, ForDisk: forDisk}, err
}

// SetState replaces the running state.
func (c *Instance) SetState(state State) error {
	if state.Core != c.library.Name {
		return fmt.Errorf("the state is of the core %s, not of %s", state.Core, c.library.Name)
	}
	return c.call(host.Request{Verb: host.Import, Data: state.Bytes, OnDisk: state.ForDisk})
}

// Export gives a state that the core knows to be for a file.
func (c *Instance) Export(slot int) ([]byte, error) {
	state, err := c.fetch(slot, slot == sim.Live)
	switch {
	case err != nil || state.ForDisk:
	case !c.reply.Tailored:
		state.ForDisk = true
	case c.started.Quirks&host.SingleSession == 0: // else no other process could load it
		state, err = c.saveAgain(state)
	}
	if err != nil {
		return nil, err
	}
	return state.File(), nil
}

// saveAgain makes a state for a file out of one for rollback. It uses another
// process, because a load here could change a match that is being played.
func (c *Instance) saveAgain(state State) (_ State, err error) {
	if c.spare == nil {
		if c.spare, err = c.backend.start(); err != nil {
			return state, err
		}
	}
	if err := c.spare.SetState(state); err != nil {
		return state, err
	}
	again, err := c.spare.fetch(sim.Live, true)
	again.RAM = state.RAM // a faulty core may not have restored it
	return again, err
}

// Import also takes a bare state, as the core itself writes it.
func (c *Instance) Import(file []byte) (err error) {
	state := State{Core: c.library.Name, Bytes: file, ForDisk: true}
	if IsStateFile(file) {
		if state, err = ParseState(file); err != nil {
			return err
		}
	}
	return c.SetState(state)
}

// Package state turns the chips' own structs into the machine's snapshot.
//
// A section is a chip: pointer-free structs of tagged fixed-width integers, and
// byte memories. Saving and loading copy them raw. Everything that must agree
// between hosts (the checksum, state files, differences and injected faults)
// goes through one little-endian table of their fields, built from the tags.
package state

import (
	"fmt"
	"reflect"
	"unsafe"
)

// Part is a struct or a memory that belongs to a section.
type Part struct {
	live   []byte
	name   string
	layout reflect.Type
}

// Struct makes a part of *p. Each field needs a tag, `state:"name"` or
// `state:"name,min=0,max=7"`; an empty name lifts a nested struct's fields.
func Struct[T comparable](p *T) Part {
	return Part{live: unsafe.Slice((*byte)(unsafe.Pointer(p)), unsafe.Sizeof(*p)), layout: reflect.TypeFor[T]()}
}

// Memory makes a part of data, whose length is fixed from now on.
func Memory(name string, data []byte) Part { return Part{live: data, name: name} }

// Section is the state of one chip.
type Section struct {
	Name  string
	Parts []Part
}

// NewSection gathers parts under a chip's name.
func NewSection(name string, parts ...Part) Section { return Section{name, parts} }

type placedPart struct {
	live   []byte
	offset int
}

type placedSection struct {
	name   string
	fields []field
	runs   []run
}

// Layout ties live sections to their places in a flat snapshot.
type Layout struct {
	parts    []placedPart
	sections []placedSection
	size     int
}

// cacheLine aligns each part in the snapshot, which keeps the copies fast.
const cacheLine = 64

// NewLayout lays the sections out in order.
func NewLayout(sections ...Section) *Layout {
	l := new(Layout)
	for _, s := range sections {
		placed := placedSection{name: s.Name}
		for _, part := range s.Parts {
			first := len(placed.fields)
			if part.layout != nil {
				placed.fields = appendFields(placed.fields, part.layout, field{name: s.Name, offset: l.size})
			} else {
				placed.fields = append(placed.fields, field{name: s.Name + "." + part.name, offset: l.size, width: 1, count: len(part.live), array: true})
			}
			placed.runs = append(placed.runs, runsOf(placed.fields[first:], len(l.parts), l.size)...)
			l.parts = append(l.parts, placedPart{part.live, l.size})
			l.size += (len(part.live) + cacheLine - 1) &^ (cacheLine - 1)
		}
		l.sections = append(l.sections, placed)
	}
	l.requireUniqueNames()
	return l
}

func (l *Layout) requireUniqueNames() {
	seen := map[string]bool{}
	for f := range l.fields {
		if seen[f.name] {
			panic(fmt.Sprintf("state: two fields are named %s", f.name))
		}
		seen[f.name] = true
	}
}

func (l *Layout) fields(yield func(*field) bool) {
	for s := range l.sections {
		for i := range l.sections[s].fields {
			if !yield(&l.sections[s].fields[i]) {
				return
			}
		}
	}
}

// Size is the length of a flat snapshot.
func (l *Layout) Size() int { return l.size }

// Sections is the number of sections.
func (l *Layout) Sections() int { return len(l.sections) }

// SectionName names section i.
func (l *Layout) SectionName(i int) string { return l.sections[i].name }

// Save copies the live state into flat.
func (l *Layout) Save(flat []byte) {
	for _, part := range l.parts {
		copy(flat[part.offset:], part.live)
	}
}

// Load copies flat over the live state, in place, so pointers into it stay valid.
func (l *Layout) Load(flat []byte) {
	for _, part := range l.parts {
		copy(part.live, flat[part.offset:])
	}
}

package store

import "github.com/snesbench/snesbench/internal/input"

// Inputs reads an inputs file, a movie, a run folder or a run's log.
func Inputs(path string) (*input.Recording, error) { return input.Open(path) }

// Package conformance holds the table of public test ROMs and games, and the
// tests that run them. The ROMs themselves live in a cache outside the repository.
package conformance

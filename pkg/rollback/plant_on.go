//go:build planted

package rollback

import "os"

// plantedBugs shows that the fuzzer finds real faults. In a build with the tag
// "planted", each new peer has the bug that SNESBENCH_PLANT names.
type plantedBugs struct{ name string }

func plant() plantedBugs                       { return plantedBugs{os.Getenv("SNESBENCH_PLANT")} }
func (b plantedBugs) silentStalls() bool       { return b.name == "silent-stalls" }
func (b plantedBugs) dropEarlyChecksums() bool { return b.name == "drop-early-checksums" }
func (b plantedBugs) ignoreDelays() bool       { return b.name == "ignore-delays" }
func (b plantedBugs) shortRollback() bool      { return b.name == "short-rollback" }
func (b plantedBugs) hastyLeave() bool         { return b.name == "hasty-leave" }
func (b plantedBugs) guessedJoin() bool        { return b.name == "guessed-join" }
func (b plantedBugs) staleResync() bool        { return b.name == "stale-resync" }

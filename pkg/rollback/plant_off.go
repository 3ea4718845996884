//go:build !planted

package rollback

// plantedBugs is empty in an ordinary build. See plant_on.go.
type plantedBugs struct{}

func plant() plantedBugs                     { return plantedBugs{} }
func (plantedBugs) silentStalls() bool       { return false }
func (plantedBugs) dropEarlyChecksums() bool { return false }
func (plantedBugs) ignoreDelays() bool       { return false }
func (plantedBugs) shortRollback() bool      { return false }
func (plantedBugs) hastyLeave() bool         { return false }
func (plantedBugs) guessedJoin() bool        { return false }
func (plantedBugs) staleResync() bool        { return false }

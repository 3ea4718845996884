package files

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
)

const lockFile = ".lock"

// Lock keeps other writers out of a folder. The system lifts it when the process ends.
type Lock struct{ file *flock.Flock }

// LockFolder takes a folder's lock, or fails at once if another writer has it.
func LockFolder(folder string) (Lock, error) {
	for {
		lock := Lock{flock.New(filepath.Join(folder, lockFile), flock.SetPermissions(0o666))}
		locked, err := lock.file.TryLock()
		switch {
		case err != nil: // a cluster's file system that has no locks, or else a fault that the first write meets too
			return lock, nil //nolint:nilerr // see above
		case !locked:
			return Lock{}, Taken("another run or sweep is writing to %s", folder)
		case lock.stillNamed():
			return lock, nil
		}
		_ = lock.file.Close()
	}
}

// stillNamed is false if the last holder removed the file between our opening and our locking it.
func (l Lock) stillNamed() bool {
	held, err := l.file.Stat()
	if err != nil {
		return true
	}
	named, err := os.Stat(l.file.Path())
	return err == nil && os.SameFile(held, named)
}

// Release lets another writer have the folder, and leaves no file behind.
func (l Lock) Release() {
	if l.file == nil {
		return
	}
	// Unix must remove the file while it is held. Windows can only afterwards, and
	// then refuses if another process has it open.
	err := os.Remove(l.file.Path())
	if _ = l.file.Close(); err != nil && runtime.GOOS == "windows" {
		_ = os.Remove(l.file.Path())
	}
}

package files

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
)

// SHA256 is the hash of all that is read, in hex.
func SHA256(in io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, in)
	return hex.EncodeToString(hash.Sum(nil)), err
}

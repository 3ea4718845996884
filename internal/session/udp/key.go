package udp

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"runtime"
	"strings"

	"github.com/snesbench/snesbench/internal/files"
)

// KeyVariable is the environment variable that may hold the key.
const KeyVariable = "SNESBENCH_KEY"

const keySize = 32

// Key is the secret that the peers share.
type Key struct {
	// A closure keeps the bytes from fmt, encoding/json and every other walker of fields.
	secret func() []byte
}

func keyOf(secret []byte) Key { return Key{func() []byte { return secret }} }

// keyWord is any run of hex digits too long to be a word of a label.
var keyWord = regexp.MustCompile(`[0-9a-fA-F]{16,}`)

// ParseKey finds the 64 hex digits of a key in text, whatever stands around
// them. Its errors never quote the text.
func ParseKey(text string) (Key, error) {
	var lines []string
	for line := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == '\n' || c == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		lines = append(lines, line)
	}
	text = strings.Join(lines, "\n")
	words := keyWord.FindAllString(text, -1)
	// A key may be wrapped or grouped, but is not pieced together from among other text.
	if joined := strings.Join(strings.Fields(text), ""); keyWord.FindString(joined) == joined && len(joined) == 2*keySize {
		words = []string{joined}
	}
	const remedy = "a key is the 64 hex digits that `snesbench keygen` writes"
	switch {
	case len(words) == 0:
		return Key{}, errors.New("there is no key in it: " + remedy)
	case len(words) > 1:
		return Key{}, fmt.Errorf("it holds %d keys, or pieces of one: %s, on one line", len(words), remedy)
	case len(words[0]) != 2*keySize:
		return Key{}, fmt.Errorf("its key has %d hex digits: %s", len(words[0]), remedy)
	}
	secret, err := hex.DecodeString(words[0])
	return keyOf(secret), err
}

// ReadKey reads a key file, and reports whether other users may read it too.
func ReadKey(path string) (key Key, exposed bool, err error) {
	text, err := files.ReadText(path, files.MiB)
	if err != nil {
		if _, notKey := ParseKey(path); notKey == nil {
			// The usual error would quote the path, and so put the key in a log.
			return Key{}, false, fmt.Errorf("cannot read the key file, whose name looks like a key: put the key itself in a file or in %s", KeyVariable)
		}
		return Key{}, false, fmt.Errorf("cannot read the key: %w", err)
	}
	if key, err = ParseKey(string(text)); err != nil {
		return Key{}, false, fmt.Errorf("%s: %w", path, err)
	}
	const othersRead = 0o044
	info, err := os.Stat(path)
	return key, err == nil && info.Mode().IsRegular() && info.Mode()&othersRead != 0 && runtime.GOOS != "windows", nil
}

// WriteNewKey makes a key in a new file that only its owner can read.
func WriteNewKey(path string) error { return writeKey(path, NewKeyText()) }

// WriteForSpectators is WriteNewKey for the key that can only watch this one's matches.
func (k Key) WriteForSpectators(path string) error {
	return writeKey(path, hex.EncodeToString(k.forSpectators().secret()))
}

func writeKey(path, text string) error {
	if err := files.CheckEnding(path, "a key, as text", ".key", ".txt"); err != nil {
		return err
	}
	file, err := files.CreatePrivate(path)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and a key is never overwritten: remove it, or choose another name", path)
	}
	if err != nil {
		return err
	}
	_, err = io.WriteString(file, text+"\n")
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// NewKeyText is a new key, as ParseKey reads it.
func NewKeyText() string { return hex.EncodeToString(randomBytes(keySize)) }

func randomBytes(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.Read(data) // it never fails
	return data
}

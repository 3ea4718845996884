package input

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"strings"

	"github.com/snesbench/snesbench/pkg/clock"
)

const (
	bk2Header = "header"
	bk2Log    = "input log"
)

// readBK2 reads a movie of BizHawk's or gym-retro's.
func readBK2(members archive) (*Recording, error) {
	log := bk2Frames{Recording: new(Recording)}
	if err := log.readBK2Header(members); err != nil {
		return nil, err
	}
	if err := members.eachLine(bk2Log, log.readLine); err != nil {
		return nil, err
	}
	log.warn(log.Recording)
	return log.Recording, nil
}

func (r *Recording) readBK2Header(members archive) error {
	var platform, hash string
	var savestate, saveRAM, gameBoy bool
	err := members.eachLine(bk2Header, func(line string) error {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		value = strings.TrimSpace(value)
		set := strings.EqualFold(value, "true") || value == "1"
		switch strings.ToLower(key) {
		case "platform":
			platform = value
		case "sha1", "sha256":
			hash = cmp.Or(hash, strings.TrimPrefix(value, "SHA1:"))
		case "movieversion":
			// gym-retro starts every movie from a state, and has no line to say so.
			savestate = savestate || value == "Retro" && members["core.bin"] != nil
		case "startsfromsavestate":
			savestate = savestate || set
		case "startsfromsaveram":
			saveRAM = set
		case "issgbmode":
			gameBoy = set
		case "boardname":
			gameBoy = gameBoy || value == "SGB"
		case "pal":
			if set {
				r.region = new(clock.PAL)
			}
		}
		return nil
	})
	switch {
	case err != nil:
		return err
	case platform == "":
		return errors.New("the movie has no Header.txt that names its Platform")
	case !strings.EqualFold(platform, "SNES") && !strings.EqualFold(platform, "BSX"):
		return otherConsole(platform)
	case gameBoy:
		return otherConsole("Super Game Boy")
	case savestate:
		r.warnf(savestateWarning)
	case saveRAM:
		r.warnf(saveRAMWarning)
	}
	// Old versions put an MD5 under SHA1, which cannot be compared.
	switch len(hash) {
	case 2 * sha1.Size:
		r.sha1 = hash
	case 2 * sha256.Size:
		r.sha256 = hash
	}
	return nil
}

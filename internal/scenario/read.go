package scenario

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/game"
	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/place"
	"github.com/snesbench/snesbench/internal/sim"
)

const (
	dataName     = "data.json"
	scenarioName = "scenario.json"
	maxFileBytes = files.MiB
	maxAddress   = 1<<24 - 1
	maxCrop      = 1 << 16
)

// Open reads the scenario at a path, which may be its folder. The data is beside it
// unless named. Where neither is named, the built-in game has its own, and any other none.
func Open(g *sim.Game, scenarioPath, dataPath string) (*Scenario, error) {
	data, rules := file{dataName, []byte("{}")}, file{scenarioName, []byte("{}")}
	if scenarioPath+dataPath == "" && g.Description.ROMSHA256 == sim.Digest(game.ROM()) {
		data.text, rules.text = game.Integration()
	}
	if info, err := os.Stat(scenarioPath); err == nil && info.IsDir() {
		scenarioPath = filepath.Join(scenarioPath, scenarioName)
	}
	if scenarioPath != "" {
		dataPath = cmp.Or(dataPath, filepath.Join(filepath.Dir(scenarioPath), dataName))
	}
	if err := cmp.Or(rules.read(scenarioPath), data.read(dataPath)); err != nil {
		return nil, err
	}
	s := new(Scenario)
	if err := s.readData(data, g.Places); err != nil {
		return nil, fmt.Errorf("%s: %w", data.path, err)
	}
	if err := s.readRules(rules); err != nil {
		return nil, fmt.Errorf("%s: %w", rules.path, err)
	}
	return s, nil
}

type file struct {
	path string
	text []byte
}

func (f *file) read(path string) (err error) {
	if path != "" {
		f.path = path
		f.text, err = files.ReadText(path, maxFileBytes)
	}
	return err
}

func (f file) lineAt(offset int64) int {
	return 1 + bytes.Count(f.text[:min(int(offset), len(f.text))], []byte("\n"))
}

// decode refuses an unknown key, since a misspelt one would change the rewards in silence.
func (f file) decode(into any) error {
	decoder := json.NewDecoder(bytes.NewReader(f.text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not JSON: %w", f.lineAt(syntax.Offset), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %s cannot be a JSON %s", f.lineAt(wrong.Offset), strings.ToLower(cmp.Or(wrong.Field, "the whole")), wrong.Value)
	}
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the JSON is empty or cut short")
	case err != nil:
		return errors.New(strings.Replace(err.Error(), "json: unknown field", "unknown key", 1))
	case len(bytes.TrimSpace(f.text[decoder.InputOffset():])) > 0:
		return errors.New("something follows the JSON's closing brace")
	}
	return f.refuseNull()
}

// refuseNull finds what decoding would take for zero.
func (f file) refuseNull() error {
	for decoder := json.NewDecoder(bytes.NewReader(f.text)); ; {
		if token, err := decoder.Token(); err != nil {
			return nil //nolint:nilerr // the text has been decoded once, so this is its end
		} else if token == nil {
			return fmt.Errorf("line %d has a null: give a value, or leave the key out", f.lineAt(decoder.InputOffset()))
		}
	}
}

type variableJSON struct {
	// Address is a number on the CPU's bus, or else text for place.Finder.
	Address any
	Type    string
	Field   string
	Mask    *int64
}

func (s *Scenario) readData(f file, places *place.Finder) error {
	var data struct{ Info map[string]variableJSON }
	if err := f.decode(&data); err != nil {
		return err
	}
	s.Names = slices.Sorted(maps.Keys(data.Info))
	for _, name := range s.Names {
		v, err := data.Info[name].resolve(places)
		if err != nil {
			return fmt.Errorf("the variable %s: %w", name, err)
		}
		s.variables = append(s.variables, v)
	}
	return nil
}

func (j variableJSON) resolve(places *place.Finder) (v variable, err error) {
	v.field, v.mask = j.Field, *cmp.Or(j.Mask, new(int64(-1)))
	if (j.Field == "") == (j.Address == nil) {
		return v, errors.New("give it either an address and a type, or a field")
	} else if j.Field != "" {
		return v, nil
	}
	if text, isText := j.Address.(string); isText && strings.Trim(text, "0123456789") == "" {
		err = fmt.Errorf("the address %q is in quotes: leave them out for a decimal number", text)
	} else if isText {
		v.place, err = places.Find(text)
	} else if address, isNumber := j.Address.(float64); isNumber && address >= 0 && address <= maxAddress && address == float64(int(address)) {
		v.place = places.At(uint32(address))
	} else {
		err = fmt.Errorf("the address must be a whole number from 0 to %d, or text such as \"wram[0x40]\"", maxAddress)
	}
	if err == nil {
		v.number, err = parseNumber(j.Type)
	}
	return v, err
}

type termJSON struct {
	Measurement, Op string
	Reference       int64
	Reward, Penalty float64
}

type rewardJSON struct {
	Variables map[string]termJSON
	Time      struct{ Reward, Penalty float64 }
	Script    string
}

type conditionJSON struct {
	Condition string
	Variables map[string]termJSON
	Nodes     map[string]conditionJSON
	Script    string
}

var errLua = errors.New("it needs a Lua script, and snesbench runs none: use variables in its place, or work the result out in Python from a step's info")

func (s *Scenario) readRules(f file) (err error) {
	var rules struct {
		Reward  *rewardJSON
		Rewards []rewardJSON
		Done    conditionJSON
		Crop    []int
		Actions [][][]string
		Scripts []string
	}
	switch err := f.decode(&rules); {
	case err != nil:
		return err
	case rules.Reward != nil && rules.Rewards != nil:
		return errors.New("it has both reward and rewards: keep one")
	case rules.Crop != nil && (len(rules.Crop) != len(s.crop) || slices.Min(rules.Crop) < 0 || slices.Max(rules.Crop) > maxCrop):
		return fmt.Errorf("crop must be [x, y, width, height], each from 0 to %d", maxCrop)
	case rules.Reward != nil:
		rules.Rewards = []rewardJSON{*rules.Reward}
	}
	copy(s.crop[:], rules.Crop)
	for _, given := range rules.Rewards {
		r, err := s.reward(given)
		if err != nil {
			return fmt.Errorf("reward: %w", err)
		}
		s.rewards = append(s.rewards, r)
	}
	if s.done, err = s.condition(rules.Done); err != nil {
		return fmt.Errorf("done: %w", err)
	}
	if rules.Actions == nil {
		rules.Actions = usualActions
	}
	s.Actions, err = parseActions(rules.Actions)
	return err
}

func (s *Scenario) reward(j rewardJSON) (reward, error) {
	r := reward{perFrame: j.Time.Reward - j.Time.Penalty}
	if j.Script != "" {
		return r, errLua
	}
	for _, name := range slices.Sorted(maps.Keys(j.Variables)) {
		given := j.Variables[name]
		t, err := s.term(name, given, "delta")
		if err != nil {
			return r, err
		}
		r.terms = append(r.terms, weighted{t, given.Reward, given.Penalty})
	}
	return r, nil
}

func (s *Scenario) condition(j conditionJSON) (condition, error) {
	c := condition{all: strings.EqualFold(j.Condition, "all")}
	if j.Script != "" {
		return c, errLua
	} else if !c.all && !strings.EqualFold(cmp.Or(j.Condition, "any"), "any") {
		return c, fmt.Errorf("%q is not a condition: use any or all", j.Condition)
	}
	for _, name := range slices.Sorted(maps.Keys(j.Variables)) {
		t, err := s.term(name, j.Variables[name], "absolute")
		if err != nil {
			return c, err
		}
		c.terms = append(c.terms, t)
	}
	for _, name := range slices.Sorted(maps.Keys(j.Nodes)) {
		node, err := s.condition(j.Nodes[name])
		if err != nil {
			return c, fmt.Errorf("%s: %w", name, err)
		}
		c.nodes = append(c.nodes, node)
	}
	return c, nil
}

func (s *Scenario) term(name string, j termJSON, usualMeasurement string) (term, error) {
	index, known := slices.BinarySearch(s.Names, name)
	measurement := strings.ToLower(cmp.Or(j.Measurement, usualMeasurement))
	t := term{variable: index, delta: measurement == "delta", op: operations[strings.ToLower(j.Op)], reference: j.Reference}
	switch {
	case !known:
		return t, fmt.Errorf("the data has no variable %q", name)
	case !t.delta && measurement != "absolute":
		return t, fmt.Errorf("%s: %q is not a measurement: use absolute or delta", name, measurement)
	case j.Op == "" && j.Reference != 0:
		return t, fmt.Errorf("%s has a reference and no op to compare with it: add one, such as equal", name)
	case j.Op == "":
		t.op = unchanged
	case t.op == nil:
		return t, fmt.Errorf("%s: %q is not an op: use %s", name, j.Op, strings.Join(slices.Sorted(maps.Keys(operations)), ", "))
	}
	return t, nil
}

package export

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/dataset"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
	"github.com/snesbench/snesbench/pkg/machine"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// ArchiveFile is the dataset's name when Options.Out is a folder.
const ArchiveFile = "dataset" + archiveSuffix

// ErrNotPlayed refuses a ROM for a dataset.
var ErrNotPlayed = errors.New("none of the runs played")

const maxROMBytes = 256 * files.MiB

// packer fills a dataset. It adds files by name, and never copies a folder, so
// that nothing else that lies beside a log can get in.
type packer struct {
	*exporter
	archive  *dataset.Writer
	manifest dataset.Manifest
	source   *store.Source
	// lostStart is set once a start that was asked for has proved missing.
	lostStart bool
}

func (e *exporter) writeTar() (err error) {
	out := e.Out
	if namesFolder(out) {
		out = filepath.Join(out, ArchiveFile)
	}
	file, err := e.create(out)
	if err != nil {
		return err
	}
	archive, err := dataset.NewWriter(file, out)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, archive.Close()) }()
	p := packer{exporter: e, archive: archive, manifest: dataset.Manifest{About: e.about(), Axes: e.set.Axes(), States: e.States, Timings: e.Timings}}
	for _, step := range []func() error{p.addRuns, p.addLinks, p.addROMs} {
		if err := step(); err != nil {
			return err
		}
	}
	if err := archive.Add(dataset.DictionaryFile, dictionary(e.summaries.peersTable())); err != nil {
		return err
	}
	if p.lostStart {
		e.warnf("some runs no longer have the state or save file that they began from, so nobody can replay those")
	}
	return archive.Finish(p.manifest)
}

// about takes what the options give, and the rest from the recipes and datasets.
func (e *exporter) about() sweepdir.About {
	var titles, descriptions, authors, licences []string
	add := func(list *[]string, values ...string) {
		for _, value := range values {
			if value != "" && !slices.Contains(*list, value) {
				*list = append(*list, value)
			}
		}
	}
	for _, source := range e.set.Sources {
		add(&titles, source.About.Title)
		add(&descriptions, source.About.Description)
		add(&authors, source.About.Authors...)
		add(&licences, source.About.Licence)
	}
	if len(e.Authors) > 0 {
		authors = e.Authors
	}
	return sweepdir.About{
		Title: cmp.Or(e.Title, strings.Join(titles, "; "), "snesbench matches"), Description: strings.Join(descriptions, "\n\n"),
		Authors: authors, Licence: cmp.Or(e.Licence, strings.Join(licences, " AND ")),
	}
}

func (p *packer) startPart(source *store.Source) (err error) {
	part := dataset.Part{Name: source.Name, Sweep: source.Sweep}
	if source.Sweep != nil {
		err = p.addRecipe(source, &part)
	}
	p.source = source
	p.archive.StartPart(part)
	return err
}

func (p *packer) addRuns() error {
	member, err := p.archive.Create(summaryFile)
	if err != nil {
		return err
	}
	summary, err := newSummaryWriter(member, p.summaries)
	if err != nil {
		return err
	}
	if err := p.eachRun(func(run *store.Run) error { return cmp.Or(p.addRun(run), summary.add(run)) }); err != nil {
		return err
	}
	return summary.finish()
}

func (p *packer) addRun(run *store.Run) error {
	if run.Source != p.source {
		if err := p.startPart(run.Source); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(p.manifest.Games, func(game sim.Description) bool { return game.Match(run.Game) == nil }) {
		p.manifest.Games = append(p.manifest.Games, run.Game)
	}
	if !p.States && run.Game.StateSHA256+run.Game.SRAMSHA256 != "" && len(run.Logs) > 0 {
		p.result.WithoutStart++
	}
	listed := dataset.Run{ID: run.ID, Axes: run.Axes, Folders: []string{}, Result: run.Result}
	listed.Warnings = withoutPaths(run.Warnings)
	if e := run.Desync; e != nil { // the rest is bytes of the states, and this host's paths
		listed.Desync = &desync.Explanation{Sides: e.Sides, Summary: e.Summary, Frames: e.Frames, Chips: e.Chips}
	}
	starts := map[int]int{}
	for _, log := range run.Logs {
		folder := path.Join(dataset.RunsFolder, run.ID)
		if len(run.Logs) > 1 {
			folder = path.Join(folder, fmt.Sprint("peer", log.Peer))
		}
		if starts[log.Peer]++; starts[log.Peer] > 1 {
			folder += fmt.Sprint("-", starts[log.Peer])
		}
		if err := p.addFolder(folder, log, listed.Result); err != nil {
			return err
		}
		listed.Folders = append(listed.Folders, folder)
	}
	return p.archive.AddRun(&listed)
}

func (p *packer) addFolder(folder string, log store.Log, result session.Result) error {
	digest, err := p.archive.AddLog(path.Join(folder, rundir.Events), log.Path)
	switch _, ofArchive := errors.AsType[*files.WriteError](err); {
	case ofArchive:
		return files.Blame(p.Out, err)
	case errors.Is(err, telemetry.ErrTruncated):
		return fmt.Errorf("%s is cut short, so it can have no digest: play that run again, or leave it out", log.Path)
	case err != nil:
		return fmt.Errorf("%s: %w", log.Path, err)
	case log.Digest != "" && digest != log.Digest:
		return &dataset.MismatchError{Name: log.Path, Problem: "is not the log that its sweep wrote"}
	}
	summary, err := json.MarshalIndent(result, "", "  ")
	if err != nil {
		return err
	}
	if err := p.archive.Add(path.Join(folder, rundir.Summary), append(summary, '\n')); err != nil || log.Folder == "" {
		return err
	}
	if !p.Timings && !p.States {
		return nil
	}
	own, err := rundir.OwnFiles(log.Folder)
	for _, name := range own {
		if err == nil && (p.Timings && name == rundir.Timings || p.States && rundir.IsState(name)) {
			err = p.archive.AddFile(path.Join(folder, name), filepath.Join(log.Folder, name))
		}
	}
	for name, digest := range map[string]string{rundir.StartState: result.Game.StateSHA256, rundir.StartSRAM: result.Game.SRAMSHA256} {
		p.lostStart = p.lostStart || p.States && digest != "" && !slices.Contains(own, name)
	}
	return err
}

func (p *packer) addROMs() error {
	added := map[string]bool{}
	for _, file := range p.ROMs {
		rom, err := p.playedROM(file)
		if err != nil {
			return err
		}
		if name := dataset.ROMName(sim.Digest(rom)); !added[name] {
			added[name] = true
			if err := p.archive.Add(name, rom); err != nil {
				return err
			}
		}
	}
	return nil
}

// playedROM is the file or, as the SNES hashes it, the cartridge inside it.
func (p *packer) playedROM(file string) ([]byte, error) {
	played := func(rom []byte) bool {
		digest := sim.Digest(rom)
		return slices.ContainsFunc(p.manifest.Games, func(game sim.Description) bool { return game.ROMSHA256 == digest })
	}
	rom, err := files.Read(file, maxROMBytes)
	if err != nil || played(rom) {
		return rom, err
	}
	if rom, err = machine.UnpackROM(rom); err == nil && played(rom) {
		return rom, nil
	}
	return nil, fmt.Errorf("%w %s", ErrNotPlayed, file)
}

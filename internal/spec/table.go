package spec

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/profiles"
)

// Topic groups settings, in the help and in the reference.
type Topic string

// The topics.
const (
	Game      Topic = "Game"
	Length    Topic = "Length"
	Players   Topic = "Players"
	Link      Topic = "Link"
	Recorded  Topic = "Recorded link"
	Netcode   Topic = "Netcode"
	Group     Topic = "Spectators, leaving and resync"
	Computers Topic = "Simulated computers"
	Checks    Topic = "Checks"
	Core      Topic = "Libretro core"
	Programs  Topic = "Other programs"
)

// Topics lists them in the order in which they are shown.
func Topics() []Topic {
	return []Topic{Game, Length, Players, Link, Recorded, Netcode, Group, Computers, Checks, Core, Programs}
}

// Form is how a setting is written.
type Form int

const (
	// Single takes one value, and the last one given counts.
	Single Form = iota
	// Switch is on or off, and as a flag needs no value.
	Switch
	// List takes names between commas. Giving it again adds to them.
	List
	// Repeated takes one value each time. A recipe puts semicolons between them.
	Repeated
)

// Row is all that the lab knows of one setting. It serves the flag, the recipe's
// key, the command that repeats a match, and the reference page.
type Row struct {
	// Name is the flag. A recipe may spell it with underscores.
	Name  string
	Topic Topic
	// Usage has the kind of value in backquotes.
	Usage string
	Form  Form
	// Choices are the values that are built in.
	Choices []string
	// named says that the value is a name, so that even 0 is not the setting turned off.
	named bool
	// Common settings lead the help.
	Common bool
	// Needs names the setting without which this one means nothing.
	Needs string

	// A setting either says what to open, by take, or is a part of the Spec, by set.
	take func(*sources, string) error
	set  func(*Spec, string) error
	// get is a Spec's value, as set takes it. With both, a repeat command has the setting.
	get func(*Spec) string
	// shared settings must be the same on both peers of a real match.
	shared bool
	stage  stage
}

// stage orders the changes to a Spec, so that the more particular one wins.
type stage int

const (
	linkChanges stage = iota - 2
	costFiles
	asGiven
	spectatorChanges
	predictors
)

const eachPeer = "; A,B for each peer"

var table = slices.Concat(gameRows, consoleRows, lengthRows, linkRows, replayRows, netcodeRows, playerRows, checkRows, computerRows, groupRows, coreRows, programRows)

var gameRows = about(Game, []Row{
	{Name: "rom", Common: true, Usage: "the cartridge `FILE`: .sfc, .smc or .zip, or what --core takes (default the built-in game)",
		take: into(asPath, func(s *sources) *string { return &s.game.ROM })},
	{Name: "firmware", Usage: "the program of the cartridge's DSP-1 to 4, ST010 or ST011: a `FILE` such as dsp1b.rom, a .zip or a folder (default in or beside --rom)",
		take: into(asPath, func(s *sources) *string { return &s.game.Firmware })},
	{Name: "sim", Choices: []string{string(sim.SNES), string(sim.Arena)},
		Usage: "the `KIND` of game: snes, or arena for a tiny stand-in (default snes)",
		take:  into(asKind, func(s *sources) *sim.Kind { return &s.game.Kind }), get: func(s *Spec) string { return string(s.Game.Kind) }},
	{Name: "region", Choices: []string{"ntsc", "pal"}, Usage: "the console's `REGION`, ntsc or pal (default from the ROM's header)",
		take: into(asText, func(s *sources) *string { return &s.game.Region }), get: func(s *Spec) string { return s.Game.Region }},
	{Name: "players", Usage: "the number `N` of players, from 2 to 8; on a SNES, more than two plugs in multitaps",
		take: into(asPlayers, func(s *sources) *int { return &s.game.Players }), get: func(s *Spec) string { return strconv.Itoa(s.Game.Players()) }},
	{Name: "load-state", Usage: "start from the state `FILE` that play --save-state wrote",
		take: into(asPath, func(s *sources) *string { return &s.game.LoadState })},
	{Name: "force-state", Needs: "load-state", Form: Switch, Usage: "load the state even though another build of the game saved it",
		take: into(asSwitch, func(s *sources) *bool { return &s.game.ForceState })},
	{Name: "script", Usage: "first play the presses, waits and conditions in `FILE`; the players and the length start where it ends",
		take: into(asPath, func(s *sources) *string { return &s.game.Script })},
	{Name: "sram", Usage: "start with the cartridge RAM in `FILE`",
		take: into(asPath, func(s *sources) *string { return &s.game.SRAM })},
	{Name: "symbols", Usage: "take names for addresses from `FILE`: ld65's debug file, label file or map, or WLA's .sym",
		take: into(asPath, func(s *sources) *string { return &s.game.Symbols })},
})

var coreRows = about(Core, []Row{
	{Name: "core", Usage: "run the game on the libretro core in `FILE` (.so, .dylib or .dll)",
		take: into(asPath, func(s *sources) *string { return &s.game.Core.Path })},
	{Name: "core-system", Usage: "the `DIR` in which the core finds a BIOS (default the folder of --rom)",
		take: into(asPath, func(s *sources) *string { return &s.game.Core.System })},
	{Name: "core-timeout", Usage: "give up on a core that does not answer for this `TIME` (default " + sim.DefaultCoreTimeout.String() + ")",
		take: into(asTime, func(s *sources) *time.Duration { return &s.game.Core.Timeout })},
	{Name: "core-option", Form: Repeated, Usage: "set an option of the core, as `KEY=VALUE`",
		take: func(s *sources, text string) error { return s.game.Core.SetOption(text) }},
	{Name: "core-draw-all", Form: Switch, Usage: "never tell the core that it may skip picture and sound",
		take: into(asSwitch, func(s *sources) *bool { return &s.game.Core.DrawAll })},
	{Name: "checksum-exclude", Form: Repeated, Usage: "leave the bytes `RANGES` of the core's state, such as 0x10-0x13,0x80, out of checksums",
		take: func(s *sources, text string) error { return s.game.Core.Exclude.Set(text) }},
	{Name: "checksum-ram", Form: Switch, Usage: "checksum the core's RAM alone, and not its state",
		take: into(asSwitch, func(s *sources) *bool { return &s.game.Core.RAMOnly })},
})

var lengthRows = about(Length, []Row{
	count(Row{Name: "frames", Usage: "play `N` frames (default the length of --inputs, else 60 s)"}, func(s *Spec) *int { return &s.Frames }),
	{Name: "duration", Common: true, Usage: "play for a `TIME` such as 90s, at 60 frames a second (50 for PAL)",
		take: func(s *sources, text string) error {
			duration, err := asTime(s, text)
			s.duration = &duration
			return err
		}},
	{Name: "seed", Usage: "the number `N` that fixes the bots and the link",
		get: func(s *Spec) string { return strconv.FormatUint(s.Seed, 10) }, set: setSeed},
})

var playerRows = about(Players, []Row{
	{Name: "bot", Common: true, Form: List, Choices: bot.Names(),
		Usage: "the players' bot, `NAME|FILE`: " + strings.Join(bot.Names(), ", ") + eachPeer,
		take:  takeBots, get: eachGet(func(s *Spec, i int) string { return s.Bots[i].Name }), set: eachSet(setBot)},
	{Name: "inputs", Usage: "play the inputs in `FILE`: a line a frame with a hex word for each player, a .bk2, .lsmv or .smv movie, a .slp replay, or a run folder",
		take: into(asPath, func(s *sources) *string { return &s.inputs })},
	{Name: "input-offset", Needs: "inputs", Usage: "play --inputs `N` frames later, earlier if N is negative, or from a random place that the seed draws",
		take: takeInputOffset},
})

var linkRows = slices.Concat(about(Link, []Row{
	{Name: "profile", Common: true, Form: List, Choices: append(profiles.BuiltIn(), AllProfiles),
		Usage: "the link's `NAME|FILE`, a comma list of them, or all, which leaves out the rough ones (default " + DefaultProfile + ")",
		take:  func(s *sources, name string) error { s.profile = s.file(name, profiles.BuiltIn()...); return nil }},
	{Name: "netem", Common: true, Usage: "the link in the `WORDS` of tc netem, as in \"delay 40ms 20ms loss 2%\", or as tc qdisc show prints them",
		take: into(asText, func(s *sources) *string { return &s.netem })},
	{Name: "set", Form: Repeated, Usage: "change a `KEY=VALUE` of the profile, as in loss=5% or from1.delay=80ms",
		set: setParameter, stage: linkChanges},
	{Name: "phase", Form: Repeated, Usage: "add a timed `PHASE`, as in start=5s,duration=2s,loss=100%; with link=3 or link=2-3, to those links alone", set: (*Spec).addPhase},
}), about(Recorded, []Row{
	{Name: "trace", Common: true, Usage: "replay the link recorded in `FILE`: the output of ping, fping, mtr --raw, irtt, RIPE Atlas or PingPlotter, or a table of delays",
		take: into(asPath, func(s *sources) *string { return &s.trace })},
	{Name: "trace-interval", Needs: "trace", Usage: "the `TIME` between the trace's probes, if it does not say",
		take: into(asTime, func(s *sources) *time.Duration { return &s.traceOptions.Interval })},
	{Name: "trace-one-way", Needs: "trace", Form: Switch, Usage: "the trace holds one-way delays, not round trips",
		take: into(asSwitch, func(s *sources) *bool { return &s.traceOptions.OneWay })},
	{Name: "trace-column", Needs: "trace", named: true, Usage: "the `COLUMN` of a table's delays: its name, or its number from 1",
		take: into(asText, func(s *sources) *string { return &s.traceOptions.Column })},
	{Name: "trace-unit", Needs: "trace", named: true, Choices: traceUnits, Usage: "the `UNIT` of a table's delays: s, ms, us or ns",
		take: into(asTraceUnit, func(s *sources) *string { return &s.traceOptions.Unit })},
	{Name: "trace-host", Needs: "trace", named: true, Usage: "the `HOST` to replay if the trace has several: a name, an address, a hop's number, or all",
		take: into(asText, func(s *sources) *string { return &s.traceOptions.Host })},
	{Name: "trace-loss-column", Needs: "trace", named: true, Usage: "the `COLUMN` of a table that marks lost probes: its name, its number from 1, or none",
		take: into(asText, func(s *sources) *string { return &s.traceOptions.LossColumn })},
	{Name: "trace-timeout", Needs: "trace", Usage: "the `TIME` that Windows's ping waited for each answer, its -w, if not 4s",
		take: into(asTime, func(s *sources) *time.Duration { return &s.traceOptions.Timeout })},
}))

var netcodeRows = about(Netcode, []Row{
	{Name: "protocol", Choices: []string{DefaultProtocol, BackstepProtocol}, shared: true,
		Usage: "the `NAME` of the protocol: default, or backstep for Backstep's behaviour",
		get:   func(s *Spec) string { return s.Protocol }, set: setProtocol},
	toggle(Row{Name: CompactWire, Usage: "send the same in under half of the bytes, with a tag of 80 bits; for two players"},
		func(s *Spec) *bool { return &s.CompactWire }),
	toggle(Row{Name: "stagger", Usage: "tick half a frame apart, by turns, where that spares one player a frame of guessing; for two players"},
		func(s *Spec) *bool { return &s.Stagger }),
	netcodeCommandRow,
	{Name: "input-delay", Common: true, Usage: "frames from a press to its effect: `N`, auto, or with changes as in 2/5@600" + eachPeer,
		get: eachGet(getInputDelay), set: eachSet(setInputDelay)},
	count(Row{Name: "prediction-limit", Common: true, Usage: "stall after `N` frames of guesses; 0 is delay-based play"},
		func(s *Spec) *int { return &s.PredictionLimit }),
	runAheadRow,
	count(Row{Name: "checksum-interval", Usage: "compare checksums every `N` frames; 0 compares only the last"},
		func(s *Spec) *int { return &s.ChecksumInterval }),
	count(Row{Name: "save-interval", Usage: "save every `N` frames; above 1 is sparse saving, with longer rollbacks"},
		func(s *Spec) *int { return &s.SaveInterval }),
	{Name: "timeout", Usage: "give up after this `TIME` without a newly confirmed frame; 3s under backstep",
		get: func(s *Spec) string { return s.Config().Timeout.String() }, set: setTimeout},
	{Name: "predictor", Choices: rollback.PredictorNames(), take: takePredictors, stage: predictors,
		Usage: "the `NAME` of what guesses inputs: " + strings.Join(rollback.PredictorNames(), ", ") + ", or exec:COMMAND for your program" + eachPeer,
		get:   eachGet(func(s *Spec, i int) string { return s.Players[i].Predictor }), set: eachSet(setPredictor)},
})

var checkRows = about(Checks, []Row{
	{Name: "inject-desync", Usage: "flip one bit of one peer's state; a `FAULT` reads peer=2,frame=100,field=wram.data[0x1234],bit=0",
		get: getFault, set: setFault},
	toggle(Row{Name: "packets", Usage: "log every packet's fate"}, func(s *Spec) *bool { return &s.Packets }),
	toggle(Row{Name: "visual", Usage: "also run the true timeline, and count the wrong pixels in each frame shown"},
		func(s *Spec) *bool { return &s.Visual }),
})

var computerRows = about(Computers, []Row{
	{Name: "costs", Usage: "charge the costs in `FILE`, from bench --json" + eachPeer, take: takeCosts, stage: costFiles},
	ofComputer("frame-cost", "charge this `TIME` for a frame shown"),
	ofComputer("silent-frame-cost", "charge this `TIME` for a frame re-run"),
	ofComputer("save-cost", "charge this `TIME` for a save"),
	ofComputer("load-cost", "charge this `TIME` for a load"),
	ofComputer("checksum-cost", "charge this `TIME` for a checksum"),
	ofComputer("skew-ppm", "run the clock `N` parts per million fast, or slow if negative"),
	ofComputer("late-start", "start this `TIME` late"),
	ofComputer("freeze-every", "freeze once in each such `TIME`"),
	ofComputer("freeze-for", "how long a freeze lasts, a `TIME`"),
})

// LinkKinds are the settings that each name a link.
func LinkKinds() []string { return []string{"profile", "netem", "trace"} }

// Rivals are settings that say the same thing in different ways.
func Rivals() [][]string {
	return [][]string{LinkKinds(), {"frames", "duration"}, {"inputs", "bot"}}
}

// Table lists every setting.
func Table() []Row { return slices.Clone(table) }

// Find looks a setting up by any spelling of its name.
func Find(name string) (Row, bool) {
	name = flagName(name)
	i := slices.IndexFunc(table, func(row Row) bool { return row.Name == name })
	if i < 0 {
		return Row{}, false
	}
	return table[i], true
}

// Key is the name in a recipe.
func (r Row) Key() string { return keyName(r.Name) }

// Default is the value of a setting that is not given. It is empty for one that
// is then off, or whose Usage tells.
func (r Row) Default() string {
	if r.get == nil {
		return ""
	}
	if s := defaults(0); !isOff(r.get(&s)) {
		return r.get(&s)
	}
	return ""
}

func isOff(value string) bool { return slices.Contains([]string{"", "0", "0s", "false"}, value) }

func (r Row) isOff(value string) bool { return value == "" || !r.named && isOff(value) }

func about(topic Topic, rows []Row) []Row {
	for i := range rows {
		rows[i].Topic = topic
	}
	return rows
}

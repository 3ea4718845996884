"""Time the Python package against stable-retro on the same ROMs, and its vector environment on every core.

The two take turns, with the same random actions and a picture from every step. Each figure is the median
over the rounds, with their range. CPU time counts both Python and snesbench, and needs Linux.
"""

import argparse
import ctypes
import importlib
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import snesbench

GAMES = ["dizworld.sfc", "hilda.sfc", "jetpilotrising.sfc", "nwarpdaisakusen.smc", "saf.smc", "superbossgaiden.sfc"]
WARM_UP_FRAMES = 600
CORES = os.sched_getaffinity(0)

Step = Callable[[NDArray[np.int8]], object]


class Times(NamedTuple):
    wall: float
    cpu: float


def cpu_seconds() -> float:
    """Add the time of this process and of its running children."""
    total = time.process_time()
    for child in Path(f"/proc/self/task/{os.getpid()}/children").read_text().split():
        clock = ctypes.c_int()
        if ctypes.CDLL(None).clock_getcpuclockid(int(child), ctypes.byref(clock)) == 0:
            total += time.clock_gettime(clock.value)
    return total


def timed(step: Step, actions: NDArray[np.int8]) -> Times:
    """Give the seconds for one step."""
    cpu, wall = cpu_seconds(), time.perf_counter()
    for action in actions:
        step(action)
    return Times((time.perf_counter() - wall) / len(actions), (cpu_seconds() - cpu) / len(actions))


def presses(*shape: int) -> NDArray[np.int8]:
    return (np.random.default_rng(1).random((*shape, 12)) < 0.2).astype(np.int8)


@contextmanager
def stable_retro(rom: Path, skip: int) -> Iterator[Step]:
    """Skip frames in the quickest way that it has: only a step's last frame fetches a picture."""
    retro = importlib.import_module("stable_retro")
    with tempfile.TemporaryDirectory() as root:
        folder = Path(root, "Timed-Snes")
        folder.mkdir()
        shutil.copy(rom, folder / "rom.sfc")
        (folder / "data.json").write_text('{"info": {}}')
        (folder / "scenario.json").write_text("{}")
        retro.data.Integrations.clear_custom_paths()
        retro.data.Integrations.add_custom_path(root)
        options = {"inttype": retro.data.Integrations.CUSTOM_ONLY, "use_restricted_actions": retro.Actions.ALL}
        with retro.make(folder.name, state=retro.State.NONE, render_mode=None, **options) as env:
            env.reset()

            def step(action: NDArray[np.int8]) -> object:
                if skip > 1:
                    env.em.set_button_mask(action.view(np.uint8), 0)
                for _ in range(skip - 1):
                    env.em.step()
                return env.step(action)

            yield step


def take_turns(first: Step, second: Step, actions: NDArray[np.int8]) -> list[tuple[Times, Times]]:
    rounds = []
    for number, part in enumerate(actions):
        a, b = (timed(step, part) for step in ((second, first) if number % 2 else (first, second)))
        rounds.append((b, a) if number % 2 else (a, b))
    return rounds


def spread(ratios: Sequence[float]) -> str:
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def compare(rom: Path, skip: int, rounds: int, frames: int) -> None:
    with stable_retro(rom, skip) as theirs, snesbench.Env(rom=rom, bot="idle", frame_skip=skip) as env:
        env.reset(seed=1)
        take_turns(env.step, theirs, presses(1, WARM_UP_FRAMES // skip))
        times = take_turns(env.step, theirs, presses(rounds, frames // skip))
    rates = [statistics.median(1 / pair[side].cpu for pair in times) for side in (0, 1)]
    by_cpu, by_wall = spread([b.cpu / a.cpu for a, b in times]), spread([b.wall / a.wall for a, b in times])
    print(f"{rom.stem:18}{skip:5}{rates[0]:11.0f}{rates[1]:14.0f}  {by_cpu:21}{by_wall}", flush=True)


def scale(rom: Path, skip: int, rounds: int, frames: int) -> None:
    count = 8 * len(CORES)

    def vector(cores: set[int]) -> snesbench.VectorEnv:
        os.sched_setaffinity(0, cores)  # snesbench inherits it
        env = snesbench.VectorEnv(count, rom=rom, bot="idle", frame_skip=skip)
        env.reset(seed=1)
        return env

    def on(cores: set[int], env: snesbench.VectorEnv) -> Step:
        def step(actions: NDArray[np.int8]) -> object:
            os.sched_setaffinity(0, cores)
            return env.step(actions)

        return step

    with closing(vector({min(CORES)})) as one, closing(vector(CORES)) as every:
        steps = on({min(CORES)}, one), on(CORES, every)
        times = take_turns(*steps, presses(rounds + 1, max(frames // skip // 4, 1), count))[1:]
    print(
        f"{count} machines of {rom.stem}, skip {skip}: {statistics.median(count / b.wall for _, b in times):.0f} steps"
        f" a second on {len(CORES)} cores, {spread([a.wall / b.wall for a, b in times])} times one core's,"
        f" for {spread([b.cpu / a.cpu for a, b in times])} times its CPU time"
    )


def main() -> None:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "snesbench", "roms")
    cache = Path(os.environ.get("SNESBENCH_ROMS") or cache)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roms", nargs="*", type=Path, default=[cache / name for name in GAMES])
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--frames", type=int, default=400, help="in each round")
    args = parser.parse_args()
    if missing := [str(rom) for rom in args.roms if not rom.is_file()]:
        parser.error(f"{', '.join(missing)} not found: `just roms` fills the cache")
    os.sched_setaffinity(0, {min(CORES)})
    print("On one core: steps in a second of CPU time, and how many times as fast snesbench is")
    print(f"{'game':18} skip  snesbench  stable-retro  {'by CPU time':21}by the wall clock")
    for skip in (1, 4):
        for rom in args.roms:
            compare(rom, skip, args.rounds, args.frames)
    for skip in (1, 4):
        scale(args.roms[0], skip, args.rounds, args.frames)


if __name__ == "__main__":
    main()

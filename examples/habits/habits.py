#!/usr/bin/env python3
"""A predictor that learns from recordings what players hold a few frames after each situation.

pip install ./sdk/python
examples/habits/habits.py model.json --train match1.slp match2.slp
snesbench predict match3.slp --predictor 'exec:examples/habits/habits.py model.json'
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import snesbench

BUTTONS = 0xFFF0
FURTHEST = 12  # frames ahead; the last guess stands for any beyond
LONGEST_HOLD = 12  # longer holds are all one situation
MARGIN = 4  # how many more times than the held input another must have followed, to be guessed

# For each situation in which something will change, the inputs of the next frames.
Model = dict[str, list[int]]


class Habits:
    """Follows one player. A situation is the input that is held, and for how long."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.pad = 0
        self.held = 0

    @property
    def situation(self) -> str:
        return f"{self.pad:04x} for {self.held}"

    def observe(self, pad: int) -> None:
        self.held = min(self.held + 1, LONGEST_HOLD) if pad == self.pad else 1
        self.pad = pad

    def guess(self, count: int) -> list[int]:
        future = self.model.get(self.situation, [self.pad])
        return future[:count] + future[-1:] * (count - len(future))


def train(players: Iterable[list[int]]) -> Model:
    """Count what followed each situation at each distance, and keep the clear winners."""
    followed: dict[tuple[str, int], list[Counter[int]]] = defaultdict(lambda: [Counter() for _ in range(FURTHEST)])
    for pads in players:
        player = Habits({})
        for frame, pad in enumerate(pads, start=1):
            player.observe(pad)
            for counts, later in zip(followed[player.situation, pad], pads[frame : frame + FURTHEST], strict=False):
                counts[later] += 1
    model = {}
    for (situation, pad), distances in followed.items():
        future = [likeliest(counts, pad) for counts in distances]
        if set(future) != {pad}:
            model[situation] = future
    return model


def likeliest(counts: Counter[int], held: int) -> int:
    best = max(counts, key=counts.__getitem__, default=held)
    return best if counts[best] >= counts[held] + MARGIN else held


def read(recording: str) -> list[list[int]]:
    """Give each player's pads. Snesbench does the reading, so any movie, replay or run will do."""
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, "inputs.txt")
        command = ["snesbench", "play", "--sim", "arena", "--inputs", recording, "--save-inputs", str(plain)]
        if subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode != 0:
            sys.exit(1)  # it has said why
        frames = [[int(word, 16) & BUTTONS for word in line.split()] for line in plain.read_text().splitlines()]
    return [list(pads) for pads in zip(*frames, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path, help="the JSON file of what was learned")
    parser.add_argument("--train", nargs="+", metavar="RECORDING", help="write a new model from these")
    arguments = parser.parse_args()
    try:
        if not arguments.train:
            model = json.loads(arguments.model.read_bytes())
            snesbench.serve_predictor(lambda: Habits(model), name="habits", version="1")
            return
        model = train(pads for recording in arguments.train for pads in read(recording))
        with arguments.model.open("x") as file:  # never over a recording that was named first by mistake
            json.dump(model, file, sort_keys=True)
        print(f"learned {len(model)} habits")
    except (OSError, ValueError) as error:
        sys.exit(f"habits: {error}")


if __name__ == "__main__":
    main()

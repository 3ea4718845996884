#!/usr/bin/env python3
"""What lag does to a fight: a player who reacts to what it sees meets a bot on three links.

pip install ./sdk/python
examples/duel/duel.py
"""

from contextlib import closing

import numpy as np
from numpy.typing import NDArray

import snesbench
from snesbench import Pad

# Each link has the input delay that keeps its rollbacks short.
LINKS = {"lan": 0, "wifi": 2, "transcontinental": 6}
ROUNDS = 16
T_95 = 2.131  # Student's t for a 95% interval over so many rounds
SECONDS = 20
FRAME_SKIP = 2
PIXEL = 16  # the game counts positions in sixteenths
LEVEL = 4 * PIXEL  # between the heads, for a fireball to hit
BITE = 32 * PIXEL


def react(seen: dict[str, int], step: int) -> Pad:
    """Fly level with the other dragon and towards it, and attack."""
    right, below = seen["x2"] - seen["x1"], seen["y2"] - seen["y1"]
    pad = Pad.NONE
    if abs(below) > LEVEL:
        pad |= Pad.DOWN if below > 0 else Pad.UP
    if abs(right) > BITE:
        pad |= Pad.RIGHT if right > 0 else Pad.LEFT
    if step % 2 and abs(below) <= 4 * LEVEL:  # a button acts when it goes down
        pad |= Pad.A if abs(right) <= BITE else Pad.B
    return pad


def play(link: str, input_delay: int) -> NDArray[np.float64]:
    """Give each round's damage dealt less damage taken. A seed gives the same bot on every link."""
    env = snesbench.VectorEnv(
        ROUNDS,
        observe="variables",
        frame_skip=FRAME_SKIP,
        link=link,
        input_delay=input_delay,
        bot="fighter",
        duration=f"{SECONDS}s",
    )
    with closing(env):
        seen, _ = env.reset(seed=1)
        scores, playing, step = np.zeros(ROUNDS), np.ones(ROUNDS, bool), 0
        while playing.any():
            pads = [react(dict(zip(env.variables, row, strict=True)), step) for row in seen.tolist()]
            seen, rewards, ended, cut, _ = env.step([pad.action() for pad in pads])
            scores += rewards * playing
            playing &= ~(ended | cut)
            step += 1
    return scores


def interval(samples: NDArray[np.float64]) -> str:
    return f"{samples.mean():+.1f} ±{T_95 * samples.std(ddof=1) / np.sqrt(ROUNDS):.1f}"


def main() -> None:
    print(f"Damage dealt less damage taken in up to {SECONDS} s: the mean of {ROUNDS} rounds, with its 95% interval")
    print(f"{'link':18}{'input delay':>12}{'score':>16}{'against lan':>16}")
    scores = {}
    for link, input_delay in LINKS.items():
        scores[link] = play(link, input_delay)
        print(f"{link:18}{input_delay:12}{interval(scores[link]):>16}{interval(scores[link] - scores['lan']):>16}")


if __name__ == "__main__":
    main()

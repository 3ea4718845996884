"""Make a program of an input predictor, for `--predictor exec:COMMAND`."""

from collections.abc import Callable, Sequence
from typing import Protocol

from snesbench._lab import LabError, connect


class Predictor(Protocol):
    """Follows one player. An input is its bytes as one big-endian number, so B on a SNES pad is 0x8000."""

    def observe(self, pad: int, /) -> None:
        """Take the player's true input of the next frame."""

    def guess(self, count: int, /) -> Sequence[int]:
        """Guess the next `count` inputs, from what was observed and nothing else. Change nothing."""


def serve_predictor(new: Callable[[], Predictor], *, name: str, version: str = "") -> None:
    """Answer snesbench until it has finished. `new` makes a predictor for each player to follow."""
    with connect() as lab:
        digits = 2 * int(lab.greet("predictor", name, version)[0])
        lab.say("ready")
        streams: dict[str, Predictor] = {}
        for words in lab.requests():
            match words:
                case ["seen", stream, pad, *_]:
                    streams[stream].observe(int(pad, 16))
                case ["guess", stream, count, *_]:
                    guesses = streams[stream].guess(int(count))
                    if len(guesses) != int(count):
                        raise LabError(f"guess({count}) returned {len(guesses)} guesses")
                    lab.say("guess " + " ".join([f"{guess:0{digits}x}" for guess in guesses]))
                case ["reset", stream, *_]:
                    streams[stream] = new()
                case _:
                    raise LabError(f"unknown request {words[0]}")

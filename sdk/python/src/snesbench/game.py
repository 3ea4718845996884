"""Make a program of a game, for `--game-cmd COMMAND`."""

import hashlib
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from snesbench._lab import Lab, LabError, connect


class Picture(NamedTuple):
    """Rows of pixels from the top, with no padding."""

    width: int
    height: int
    pixels: bytes
    format: Literal["rgb", "rgba", "bgra"] = "rgb"


class Game(ABC):
    """A game must step, save and load. Each other method that it overrides gives the lab more."""

    @abstractmethod
    def step(self, inputs: Sequence[bytes], shown: bool) -> None:
        """Run one frame, with an input for each player. The state must not depend on `shown`."""

    @abstractmethod
    def save(self) -> bytes:
        """Return the whole state."""

    @abstractmethod
    def load(self, state: bytes) -> None:
        """Go back to what `save` returned."""

    def checksum(self, state: bytes) -> int:
        """Hash what `save` returned, to 64 bits. Override this if equal states can differ in their bytes."""
        return int.from_bytes(hashlib.blake2b(state, digest_size=8).digest(), "big")

    def fields(self) -> Mapping[str, object]:
        """Give every variable that a frame reads, to have desyncs named. Lists and dictionaries are spread out."""
        raise NotImplementedError

    def picture(self) -> Picture:
        """Draw the last frame, for `--visual` and video."""
        raise NotImplementedError

    def check(self, state: bytes) -> None:
        """Raise ValueError unless a state from a file or the network is safe to load. It turns on state files."""
        raise NotImplementedError

    def flip(self, name: str, bit: int) -> None:
        """Flip one bit of a field, for `--inject-desync`, or raise ValueError."""
        raise NotImplementedError


# The method behind each thing that a game can do.
_ABILITIES = {"fields": "fields", "picture": "picture", "state": "check", "flip": "flip"}


def serve_game(
    new: Callable[[int], Game],
    *,
    name: str,
    version: str = "",
    rate: float | str = 60,
    players: tuple[int, int] = (2, 2),
    input_bytes: int = 2,
    layout: Sequence[str] = (),
) -> None:
    """Answer snesbench until it has finished.

    `new` makes the game for so many players, who are from `players[0]` to `players[1]`. `layout` has
    the protocol's `button` and `axis` lines. Without any, an input is a SNES pad.
    """
    with connect() as lab:
        asked = int(lab.greet("game", name, version)[0])
        game = new(min(max(asked, players[0]), players[1]))  # the lab refuses a number outside the range
        can = [word for word, method in _ABILITIES.items() if getattr(type(game), method) is not getattr(Game, method)]
        for line in (f"rate {rate}", f"players {players[0]} {players[1]}", f"input {input_bytes}", *layout):
            lab.say(line)
        lab.say(" ".join(["can", "time", *can]))
        lab.say("ready")
        slots: dict[str, bytes] = {}
        for words in lab.requests():
            match words:
                case ["step", shown, *inputs]:
                    game.step([bytes.fromhex(word) for word in inputs[:asked]], shown == "1")
                case ["save", slot, *_]:
                    slots[slot] = bytes(game.save())  # a bytearray could change later
                case ["load", slot, *_]:
                    game.load(slots[slot])
                case ["hash", *rest]:
                    lab.say(f"hash {game.checksum(slots[rest[0]] if rest else game.save()) % 2**64:x}")
                case _:
                    _answer_optional(lab, game, words)


def _answer_optional(lab: Lab, game: Game, words: list[str]) -> None:
    match words:
        case ["fields", *_]:
            for name, value in game.fields().items():
                for path, leaf in _spread(name, value):
                    lab.say(f"field {'_'.join(path.split())} {leaf!r}")
            lab.say("end")
        case ["picture", *_]:
            width, height, pixels, order = game.picture()
            lab.say(f"picture {width} {height} {order} raw:{len(pixels)}", pixels)
        case ["export", *_]:
            state = game.save()
            lab.say(f"state raw:{len(state)}", state)
        case ["import", _, data, *_]:
            state = b"" if data == "-" else bytes.fromhex(data)
            if _allowed(lab, lambda: game.check(state)):
                game.load(state)
        case ["flip", name, bit, *_]:
            _allowed(lab, lambda: game.flip(name, int(bit)))
        case ["time", *_]:
            lab.say(f"time {time.perf_counter_ns()}")
        case _:
            raise LabError(f"unknown request {words[0]}")


def _allowed(lab: Lab, attempt: Callable[[], None]) -> bool:
    try:
        attempt()
    except ValueError as reason:
        lab.say(f"refused {reason}")
        return False
    lab.say("ok")
    return True


def _spread(path: str, value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from _spread(f"{path}.{key}", item)
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):
            yield from _spread(f"{path}[{index}]", item)
    elif isinstance(value, set | frozenset):
        yield path, sorted(map(repr, value))  # equal sets must read the same
    elif hasattr(value, "__dict__") and (own := {k: v for k, v in vars(value).items() if not k.startswith("_")}):
        yield from _spread(path, own)  # an object's own repr may hold its address
    else:
        yield path, value

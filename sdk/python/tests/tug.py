"""A tug of war: a small game that uses most requests."""

import struct
from collections.abc import Mapping, Sequence

import snesbench

STATE = struct.Struct("<2I")


class Tug(snesbench.Game):
    def __init__(self, players: int) -> None:
        self.pulls = [0] * players

    def step(self, inputs: Sequence[bytes], shown: bool) -> None:
        print("a debug line")
        self.pulls = [(old + int.from_bytes(pad, "big")) % 2**32 for old, pad in zip(self.pulls, inputs, strict=True)]

    def save(self) -> bytes:
        return STATE.pack(*self.pulls)

    def load(self, state: bytes) -> None:
        self.pulls = list(STATE.unpack(state))

    def check(self, state: bytes) -> None:
        if len(state) != STATE.size:
            raise ValueError("wrong\nsize")

    def fields(self) -> Mapping[str, object]:
        return {"the game": self}

    def picture(self) -> snesbench.Picture:
        return snesbench.Picture(1, 1, bytes([self.pulls[0] % 256, self.pulls[1] % 256, 0]))


if __name__ == "__main__":
    snesbench.serve_game(Tug, name="Tug")

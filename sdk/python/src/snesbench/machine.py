"""One machine, driven by hand."""

import json
import operator
import struct
from base64 import b64encode

import numpy as np
from numpy.typing import NDArray

from snesbench._server import FilePath, Server, Setting


class Machine:
    """One copy of a game, with no bots, link or rewards.

    The keyword arguments are snesbench's flags for a game, such as `rom`, `sim`, `core`, `game_cmd`,
    `players`, `script` and `load_state`. The seed matters only to `ram_fill="random"`.
    """

    def __init__(self, *, seed: int = 4242, binary: FilePath | None = None, **settings: Setting) -> None:
        if unused := {"bot", "inputs", "link", "log"} & settings.keys():
            raise TypeError(f"a Machine is played only by its steps, and takes no {min(unused)}: use an Env")
        self._server = Server(binary, {**settings, "observe": "nothing"})
        self._seed = operator.index(seed)
        self.players: int = self._server.hello["players"]
        self.fps: int = self._server.hello["fps"]
        self.reset()

    def reset(self) -> None:
        """Go back to before frame 0, and empty the slots."""
        self._server.ask("start", seed=self._seed)

    def step(self, *inputs: int | bytes, frames: int = 1, draw: bool = True) -> None:
        """Hold each player's input for some frames, and draw the last unless told not to.

        An input is a `Pad`, or the bytes of a game that has its own. Later players' pads are released.
        """
        held = [{"bytes": b64encode(one).decode()} if isinstance(one, bytes) else {"pad": _word(one)} for one in inputs]
        self._server.ask("advance", inputs=held, frames=operator.index(frames), draw=bool(draw))

    def picture(self) -> NDArray[np.uint8]:
        """Give the last frame that was drawn: rows, columns, and red, green and blue."""
        answer = self._server.ask("picture")
        width, height = struct.unpack_from("<II", answer)
        return np.frombuffer(answer, np.uint8, offset=8).reshape(height, width, 3)

    def peek(self, place: str | int, size: int | None = None) -> NDArray[np.uint8]:
        """Read a memory ("wram"), a range ("wram[0x10..0x1f]"), a symbol ("health+2") or an address (0x7E0010)."""
        return peek(self._server, place, size)

    def fields(self) -> dict[str, int]:
        """Give the numbers that the arena, or another program's game, names in its state."""
        return dict(json.loads(self._server.ask("fields")))

    def checksum(self) -> str:
        """Give the state's checksum, as `snesbench play` prints it."""
        return self._server.ask("checksum").decode()

    def save(self, slot: int = 0) -> None:
        """Keep the state in a slot from 0 to 4095. This is quick, and every game can."""
        self._server.ask("save", slot=operator.index(slot))

    def load(self, slot: int = 0) -> None:
        """Go back to a saved state. The picture changes with the next step."""
        self._server.ask("load", slot=operator.index(slot))

    def export_state(self) -> bytes:
        """Give the state as the file that `load_state` and `import_state` take."""
        return bytes(self._server.ask("export"))

    def import_state(self, state: bytes) -> None:
        """Go on from a state file's contents."""
        self._server.ask("import", state=b64encode(state).decode())

    def close(self) -> None:
        self._server.close()

    def __enter__(self) -> "Machine":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def peek(server: Server, place: str | int, size: int | None, *, machine: int = 0, player: int = 0) -> NDArray[np.uint8]:
    text = place if isinstance(place, str) else f"${place:06x}"
    if size is not None and size < 1:
        raise ValueError(f"cannot read {size} bytes")
    terms = {"size": size or 0, "machine": machine, "player": player}
    return np.frombuffer(server.ask("peek", place=text, **{k: operator.index(v) for k, v in terms.items()}), np.uint8)


def _word(pad: int) -> int:
    word = operator.index(pad)
    if not 0 <= word <= 0xFFFF:
        raise ValueError(f"{pad} is not a pad, which is a word of 16 bits")
    return word

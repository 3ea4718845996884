import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import snesbench
from snesbench import Pad


def test_it_plays_as_play_does(lab):
    played = lab("play --hold 8100,0200 --frames 90 --screenshot a.png --dump wram=a.bin --save-state a.state")
    with snesbench.Machine() as machine:
        machine.step(Pad.B | Pad.RIGHT, Pad.LEFT, frames=90)
        assert machine.checksum() == played["final_checksum"]
        assert np.array_equal(machine.picture(), np.asarray(Image.open("a.png").convert("RGB")))
        assert machine.peek("wram").tobytes() == Path("a.bin").read_bytes()
        assert machine.peek(0x7E0008, 2).tolist() == machine.peek("wram:8-9").tolist() != [0, 0]
        machine.reset()
        machine.import_state(Path("a.state").read_bytes())
        assert machine.checksum() == played["final_checksum"]


@pytest.mark.parametrize(
    "game", [{}, {"sim": "arena"}, {"game_cmd": f"{sys.executable} {Path(__file__).parent}/tug.py"}]
)
def test_a_load_goes_back(game):
    with snesbench.Machine(**game) as machine:
        machine.step(frames=20)
        machine.save(3)
        sums = []
        for pad in (Pad.B | Pad.RIGHT, Pad.NONE, Pad.B | Pad.RIGHT):
            machine.load(3)
            machine.step(pad, frames=9)
            sums.append(machine.checksum())
        assert sums[0] == sums[2] != sums[1]
        assert machine.picture().shape[2] == 3


def test_a_refusal_leaves_it_usable():
    with snesbench.Machine() as machine:
        with pytest.raises(snesbench.SnesbenchError, match="slot 1 holds no state"):
            machine.load(1)
        with pytest.raises(snesbench.SnesbenchError, match="past the end"):
            machine.peek("oam", 9999)
        with pytest.raises(snesbench.SnesbenchError, match="3 inputs for 2 players"):
            machine.step(0, 0, 0)
        with pytest.raises(snesbench.SnesbenchError):
            machine.import_state(b"nonsense")
        machine.step()
    with pytest.raises(snesbench.SnesbenchError, match="closed"):
        machine.step()


def test_a_failure_to_start_has_its_cause():
    with pytest.raises(snesbench.SnesbenchError, match="go install"):
        snesbench.Machine(binary="absent")
    with pytest.raises(snesbench.SnesbenchError, match=r"absent\.sfc"):
        snesbench.Machine(rom="absent.sfc")
    with pytest.raises(snesbench.SnesbenchError, match="--colour"):
        snesbench.Machine(colour="red")

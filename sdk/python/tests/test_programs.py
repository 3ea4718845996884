"""Holds the module to the protocol's page, through real pipes."""

import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent


def talk(script: str, *requests: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(
        [sys.executable, HERE / script],
        input="".join(line + "\n" for line in requests).encode(),
        capture_output=True,
        env={**os.environ, "PYTHONPATH": str(HERE.parent / "src")},
        check=False,
    )


def answers(script: str, *requests: str) -> list[bytes]:
    done = talk(script, *requests)
    assert done.returncode == 0, done.stderr
    return done.stdout.partition(b"ready\n")[2].splitlines()


def test_streams_are_apart_and_start_afresh() -> None:
    requests = ["reset 1", "reset 2", "seen 1 00008000", "guess 1 2 later words", "guess 2 1", "reset 1", "guess 1 1"]
    assert answers("repeat_last.py", "hello 1 predictor 4", *requests) == [
        b"guess 00008000 00008000",
        b"guess 00000000",
        b"guess 00000000",
    ]


def test_another_role_is_refused() -> None:
    done = talk("repeat_last.py", "hello 1 game 2")
    assert done.returncode == 1
    assert done.stdout.startswith(b"error this is a predictor")


def test_a_game_declares_what_it_overrides() -> None:
    done = talk("tug.py", "hello 1 game 2", "step 1 0000 0000")
    assert (
        done.stdout == b"hello 1 game\nname Tug\nrate 60\nplayers 2 2\ninput 2\ncan time fields picture state\nready\n"
    )
    assert done.stderr == b"a debug line\n"


def test_a_slot_keeps_its_state_and_hash() -> None:
    requests = ["hash", "save 0", "step 1 0001 0002", "hash", "hash 0", "load 0", "hash"]
    start, later, slot, loaded = answers("tug.py", "hello 1 game 2", *requests)
    assert start == slot == loaded != later


def test_optional_requests() -> None:
    requests = ["import 8 4100000042000000", "import 1 00", "fields", "picture", "export"]
    assert answers("tug.py", "hello 1 game 2", *requests) == [
        b"ok",
        b"refused wrong size",
        b"field the_game.pulls[0] 65",
        b"field the_game.pulls[1] 66",
        b"end",
        b"picture 1 1 rgb raw:3",
        b"AB\0state raw:8",
        b"A\0\0\0B\0\0\0",
    ]

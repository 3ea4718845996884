"""The lines between a program and snesbench, as docs/reference/protocol.md has them."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

PROTOCOL = "1"


class LabError(Exception):
    """Snesbench asked for something that this program cannot do."""


class Lab:
    """The other end of standard input and output."""

    def __init__(self, answers: BinaryIO) -> None:
        self._answers = answers

    def greet(self, role: str, name: str, version: str) -> list[str]:
        """Exchange hellos as far as the role's own declarations, and return the role's terms."""
        words = sys.stdin.readline().split()
        if words[:3] != ["hello", PROTOCOL, role]:
            raise LabError(f"this is a {role} for version {PROTOCOL} of the protocol, not for {' '.join(words)!r}")
        self.say(f"hello {PROTOCOL} {role}")
        self.say(f"name {name}")
        if version:
            self.say(f"version {version}")
        return words[3:]

    def requests(self) -> Iterator[list[str]]:
        """Yield the words of each request, until the input ends."""
        for line in sys.stdin:
            if words := line.split():
                yield words

    def say(self, line: str, raw: bytes = b"") -> None:
        """Send one line, whatever line ends it holds, and any bytes that follow it."""
        self._answers.write(" ".join(line.splitlines()).encode() + b"\n" + raw)
        self._answers.flush()


@contextmanager
def connect() -> Iterator[Lab]:
    """Take standard output for the answers, and send whatever else is printed to standard error."""
    if sys.stdin.isatty():
        sys.exit("snesbench starts this program: name it in --game-cmd or --predictor exec:")
    with os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)
        sys.stdout.flush()
        sys.stdout = sys.stderr
        lab = Lab(answers)
        try:
            yield lab
        except LabError as error:
            lab.say(f"error {error}")
            sys.exit(1)

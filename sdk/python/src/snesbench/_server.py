"""One `snesbench env` process, and the messages of docs/reference/environment.md."""

import io
import json
import os
import struct
import subprocess
import sys
import tempfile
import warnings
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from types import TracebackType
from typing import IO, Any, TypeAlias, cast

from snesbench._binary import HOW_TO_GET, SnesbenchError, SnesbenchWarning, find_binary

PROTOCOL = 1
HEADER = struct.Struct("<cI")
PATIENCE_SECONDS = 5
PIPE_BYTES = 1 << 18  # more than a picture, so that one crosses in one go

FilePath: TypeAlias = str | os.PathLike[str]
Scalar: TypeAlias = FilePath | float
Setting: TypeAlias = Scalar | Sequence[Scalar] | Mapping[str, Scalar] | None

# Their values hold commas of their own, so a list repeats the flag.
REPEATED = {"set", "phase", "core_option", "checksum_exclude"}


def flags(settings: Mapping[str, Setting]) -> list[str]:
    """Write keyword arguments as a command line."""
    words: list[str] = []
    for name, value in settings.items():
        if value is None:
            continue
        if isinstance(value, Mapping):
            texts = [f"{key}={_text(one)}" for key, one in value.items()]
        elif isinstance(value, Sequence) and not isinstance(value, str):
            texts = [_text(one) for one in value]
            texts = texts if name in REPEATED else [",".join(texts)]
        else:
            texts = [_text(value)]
        words += [f"--{name.replace('_', '-')}={text}" for text in texts]
    return words


def _text(value: Scalar) -> str:
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


class Server:
    """The process ends when this is closed or collected, and by itself if Python dies."""

    def __init__(self, binary: FilePath | None, settings: Mapping[str, Setting]) -> None:
        self._program = find_binary(binary)
        self._complaints = tempfile.TemporaryFile()  # noqa: SIM115 (_stop closes it)
        try:
            # In a session of its own it outlives a Ctrl-C that Python catches.
            self.process = subprocess.Popen(
                [self._program, "env", *flags(settings)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._complaints,
                start_new_session=True,
            )
        except OSError as error:
            self._complaints.close()
            raise SnesbenchError(f"cannot start {self._program}: {error.strerror}") from error
        self._requests = cast(io.BufferedWriter, self.process.stdin)
        self._answers = cast(io.BufferedReader, self.process.stdout)
        self._owner = os.getpid()
        self._stop = weakref.finalize(self, _stop, self.process, self._complaints, self._owner)
        self._why_stopped = "it has been closed"
        self._warnings: list[str] = []
        self._refusals: list[str] = []
        self.log: str | None = None
        """The run folder that the last answer named."""
        if sys.platform == "linux":
            import fcntl

            with suppress(OSError):
                fcntl.fcntl(self._answers, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
        with self:
            self.hello: dict[str, Any] = json.loads(self.read(self.expect(b"H") or 0))
            if self.hello["protocol"] != PROTOCOL:
                raise SnesbenchError(f"{self._program} and this package are of different versions: install both anew")

    def __enter__(self) -> None:
        """Begin an exchange, whose refusals are raised at its end."""
        if not self._stop.alive:
            raise SnesbenchError(f"snesbench is no longer running: {self._why_stopped}")
        if os.getpid() != self._owner:
            raise SnesbenchError("this belongs to the process that made it: make another after the fork")

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None) -> None:
        if kind is not None:
            # The rest of a half-read answer would be taken for the next one.
            self._why_stopped = str(error) if kind is SnesbenchError else f"{kind.__name__} interrupted a request"
            self.process.terminate()
            self._stop()
        elif self._warnings or self._refusals:
            doubts, refusals, self._warnings, self._refusals = self._warnings, self._refusals, [], []
            for doubt in doubts:
                warnings.warn(doubt, SnesbenchWarning, stacklevel=4)
            if refusals:
                raise SnesbenchError(refusals[0])

    def send(self, kind: bytes, body: bytes) -> None:
        try:
            self._requests.write(HEADER.pack(kind, len(body)) + body)
            self._requests.flush()
        except OSError:
            raise self._death() from None

    def expect(self, wanted: bytes) -> int | None:
        """Read up to the body of an answer and give its length, or None for a refusal."""
        self.log = None
        while True:
            kind, length = HEADER.unpack(self.read(HEADER.size))
            if kind == wanted:
                return int(length)
            if kind not in b"WLE":
                raise SnesbenchError(f"{self._program} does not answer as snesbench does: {HOW_TO_GET}")
            text = os.fsdecode(self.read(length))
            if kind == b"L":
                self.log = text
            elif kind == b"W":
                self._warnings.append(text)
            else:
                self._refusals.append(text)
                return None

    def read(self, length: int) -> bytes:
        data = self._answers.read(length)
        if len(data) != length:
            raise self._death()
        return data

    def read_into(self, buffer: memoryview) -> None:
        if self._answers.readinto(buffer) != buffer.nbytes:
            raise self._death()

    def ask(self, do: str, **terms: object) -> bytearray:
        """Make any request but a step or a reset."""
        request = json.dumps({"do": do, **terms}).encode()
        with self:
            self.send(b"J", request)
            answer = bytearray(self.expect(b"B") or 0)
            self.read_into(memoryview(answer))
        return answer

    def close(self) -> None:
        """Finish the logs of the episodes that are under way, and end the process."""
        try:
            if self._stop.alive and os.getpid() == self._owner:
                self.ask("finish")
        finally:
            self._stop()

    def _death(self) -> SnesbenchError:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(PATIENCE_SECONDS)
        self._complaints.seek(0)
        lines = self._complaints.read().decode(errors="replace").splitlines()
        message = "\n".join(line.removeprefix("snesbench: ") for line in lines if not line.startswith("See '"))
        if message.startswith('unknown command "env"'):
            message = f"{self._program} is older than this package: {HOW_TO_GET}"
        status = self.process.returncode
        how = f"was killed by signal {-status}" if status and status < 0 else f"ended with status {status}"
        return SnesbenchError(message or f"{self._program} {how}, and said nothing")


def _stop(process: subprocess.Popen[bytes], complaints: IO[bytes], owner: int) -> None:
    for pipe in (process.stdin, process.stdout, complaints):
        with suppress(OSError):
            cast(IO[bytes], pipe).close()
    if os.getpid() != owner:
        return
    if sys.platform != "win32":
        process.terminate()  # a fork may hold the pipes open
    try:
        process.wait(PATIENCE_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()

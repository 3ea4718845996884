"""Finding the snesbench program, and what it may have to say."""

import os
import shutil
from pathlib import Path

HOW_TO_GET = (
    "in a clone of snesbench, run `go install ./cmd/snesbench`, "
    "or name the program in the variable SNESBENCH or the argument `binary`"
)


class SnesbenchError(RuntimeError):
    """Snesbench is missing, has refused something, or has stopped. The text is its own message."""


class SnesbenchWarning(UserWarning):
    """Snesbench doubts that something is meant."""


def find_binary(named: str | os.PathLike[str] | None = None) -> Path:
    """Take the program that is named here or in $SNESBENCH, or else look where a build leaves it."""
    if named := named or os.environ.get("SNESBENCH"):
        path = Path(named).expanduser()
        if found := shutil.which(path.absolute()) or shutil.which(path):
            return Path(found).absolute()
        raise SnesbenchError(f"{named} is not a program that can be run: {HOW_TO_GET}")
    for folder in [None, *_build_folders()]:
        if found := shutil.which("snesbench", path=folder):
            return Path(found).absolute()
    raise SnesbenchError(f"the snesbench program is not on the PATH: {HOW_TO_GET}")


def _build_folders() -> list[Path]:
    clones = [folder for folder in Path(__file__).parents if (folder / "cmd" / "snesbench").is_dir()][:1]
    go_path = os.environ.get("GOPATH", "").split(os.pathsep)[0] or os.path.expanduser("~/go")  # noqa: PTH111 (no error without a home)
    return [*clones, *(clone / "build" for clone in clones), Path(os.environ.get("GOBIN") or Path(go_path, "bin"))]

import json
import os
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

CLONE = Path(__file__).parents[3]
Lab = Callable[..., Any]


@pytest.fixture(scope="session", autouse=True)
def binary(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    """Build the clone's own program, so that no older one is tested."""
    path = tmp_path_factory.mktemp("bin") / "snesbench"
    subprocess.run(["go", "build", "-o", path, "./cmd/snesbench"], cwd=CLONE, check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SNESBENCH", os.fspath(path))
        yield path


@pytest.fixture
def lab(binary: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Lab:
    """Run a command in an empty folder, and give its JSON."""
    monkeypatch.chdir(tmp_path)
    return lambda command: json.loads(subprocess.check_output([binary, *command.split(), "--json"]))

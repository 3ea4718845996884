"""Play snesbench's games from Python, or write a game or an input predictor that it can run."""

from importlib import import_module
from typing import TYPE_CHECKING

from snesbench._binary import SnesbenchError, SnesbenchWarning, find_binary
from snesbench.game import Game, Picture, serve_game
from snesbench.pad import Pad
from snesbench.predictor import Predictor, serve_predictor

if TYPE_CHECKING:
    from snesbench.env import Env
    from snesbench.machine import Machine
    from snesbench.parallel import ParallelEnv
    from snesbench.vector import VectorEnv

__all__ = [
    "Env",
    "Game",
    "Machine",
    "Pad",
    "ParallelEnv",
    "Picture",
    "Predictor",
    "SnesbenchError",
    "SnesbenchWarning",
    "VectorEnv",
    "find_binary",
    "serve_game",
    "serve_predictor",
]

# These are imported on first use, so that a game or a predictor starts quickly and needs no NumPy.
_MODULES = {"Env": "env", "Machine": "machine", "ParallelEnv": "parallel", "VectorEnv": "vector"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'snesbench' has no attribute {name!r}")
        return getattr(import_module(f"snesbench.{_MODULES[name]}"), name)

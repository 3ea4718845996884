"""Stable-retro's four kinds of action, and the pads that they stand for."""

import math
from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from snesbench.pad import BUTTONS, Pad

ActionKind: TypeAlias = Literal["all", "filtered", "discrete", "multi_discrete"]

_BITS = np.array([Pad[name] for name in BUTTONS], np.uint16)
_UNUSED_BITS = 4


class Actions:
    """One agent's actions. Each group of buttons lists the pads that it allows."""

    def __init__(self, kind: ActionKind, groups: Sequence[Sequence[int]]) -> None:
        if kind not in get_args(ActionKind):
            raise ValueError(f"{kind!r} is not a kind of actions: use {', '.join(get_args(ActionKind))}")
        self._kind = kind
        self._groups = [np.array(group, np.uint16) for group in groups]
        self._sizes = [len(group) for group in groups]
        self._shape = {"discrete": (), "multi_discrete": (len(groups),)}.get(kind, (len(BUTTONS),))
        every_pad = np.arange(1 << len(BUTTONS), dtype=np.uint16) << _UNUSED_BITS
        self._allowed = every_pad if kind == "all" else np.zeros_like(every_pad)
        for group in groups:
            part = every_pad & reduce(or_, group)
            self._allowed |= part * np.isin(part, group)

    def space(self) -> spaces.Space[Any]:
        if self._kind == "discrete":
            return spaces.Discrete(math.prod(self._sizes))
        if self._kind == "multi_discrete":
            return spaces.MultiDiscrete(self._sizes)
        return spaces.MultiBinary(len(BUTTONS))

    def pads(self, actions: ArrayLike, batch: tuple[int, ...] = ()) -> NDArray[np.uint16]:
        """Turn one action, or a batch of them, into pads."""
        given = np.asarray(actions)
        if given.shape != batch + self._shape or given.dtype.kind not in "biuf":
            shape = batch + self._shape
            raise ValueError(f"{self._kind} actions are numbers of shape {shape}, not {given.shape} of {given.dtype}")
        if self._kind in ("all", "filtered"):
            pressed = given == 1
            if np.count_nonzero(pressed) != np.count_nonzero(given):
                raise ValueError(f"each button must be 0 or 1, and the action is {given}")
            return np.asarray(self._allowed[pressed.dot(_BITS) >> _UNUSED_BITS])
        limit = math.prod(self._sizes) if self._kind == "discrete" else self._sizes
        if given.dtype.kind not in "iu" or ((given < 0) | (given >= limit)).any():
            raise ValueError(f"{given} is not in {self.space()}")
        pads, rest = np.zeros(batch, np.uint16), given.astype(np.int64)
        for i, group in enumerate(self._groups):
            if self._kind == "discrete":
                rest, choice = np.divmod(rest, len(group))
            else:
                choice = given[..., i]
            pads |= group[choice]
        return pads

"""What the three environments share: machines that are stepped together, and their results as arrays."""

import operator
from collections.abc import Mapping, Sequence
from typing import Any, Final, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from snesbench._actions import ActionKind, Actions
from snesbench._server import FilePath, Server, Setting

Observation: TypeAlias = NDArray[Any]
Info: TypeAlias = dict[str, Any]

NOTHING, STEP, RESET = range(3)
TERMINATED, TRUNCATED = 1, 2
ORDER: Final = np.dtype([("kind", "<u8"), ("seed", "<u8"), ("pads", "<u2", 8)])
RENAMED: Final = {"link": "profile", "log": "out"}
OWN_INFO: Final = ("episode_frames", "shown_frames", "log")


def episode_seed(given: int | None, generator: np.random.Generator) -> int:
    """Use a given seed as it is, so that `--seed` gives the same bots and link."""
    if given is None:
        return int(generator.integers(1 << 63))
    if not 0 <= given < 1 << 64:
        raise ValueError(f"a seed is from 0 to 2**64 - 1, not {given}")
    return given


class Machines:
    """Fill in `orders`, call `obey`, and read the results, which stay until a machine's next order."""

    def __init__(
        self,
        count: int,
        agents: Sequence[int] | None,
        observe: str,
        actions: ActionKind | None,
        render_mode: str | None,
        binary: FilePath | None,
        settings: Mapping[str, Setting],
    ) -> None:
        if render_mode is not None and (render_mode, observe) != ("rgb_array", "picture"):
            raise ValueError('the only render_mode is "rgb_array", and it needs observe="picture"')
        if "seed" in settings:
            raise TypeError("give the seed to reset")
        if own := {"agents", "machines"} & settings.keys():
            raise TypeError(f"this takes no {min(own)}: `player` is an Env's seat, and a ParallelEnv has `agents`")
        flags = {name: value for name, value in settings.items() if value is not None}
        for name, flag in RENAMED.items():
            if name in flags and flag in flags:
                raise TypeError(f"{name} and {flag} are one setting: give one")
            if name in flags:
                flags[flag] = flags.pop(name)
        self._observes_variables = observe == "variables"
        sent = "nothing" if self._observes_variables else observe
        self.server = Server(binary, {**flags, "machines": operator.index(count), "agents": agents, "observe": sent})
        hello = self.server.hello
        self.agents: list[int] = hello["agents"]
        self.variables: list[str] = hello["variables"]
        self.fps: int = hello["fps"]
        try:
            self._check_variables()
            self.actions = Actions(actions or ("filtered" if settings.get("scenario") else "all"), hello["actions"])
        except ValueError:
            self.server.close()
            raise
        self._shape = tuple(hello["shape"])
        agent = np.dtype([("reward", "<f8"), ("shown", "<i8"), ("values", "<i8", (len(self.variables),))])
        results = np.zeros(count, [("ending", "<i8"), ("frames", "<i8"), ("agents", agent, (len(self.agents),))])
        self._rows = [row.data for row in results.view(np.uint8).reshape(count, -1)]
        self._orders = np.zeros(count, ORDER)
        self.kinds, self.seeds = self._orders["kind"], self._orders["seed"]
        self.pads = self._orders["pads"][:, : len(self.agents)]
        self.endings, self.frames = results["ending"], results["frames"]
        self.rewards, self.shown, self.values = (results["agents"][name] for name in ("reward", "shown", "values"))
        self.logs: list[str | None] = [None] * count

    def _check_variables(self) -> None:
        if self._observes_variables and not self.variables:
            raise ValueError("there are no variables to observe: name a data.json in `data` or `scenario`")
        if taken := set(self.variables) & set(OWN_INFO):
            raise ValueError(f"a step's info has its own {min(taken)!r}: give the variable another name")

    def observation_space(self) -> spaces.Box:
        if self._observes_variables:
            limits = np.iinfo(np.int64)
            return spaces.Box(limits.min, limits.max - 1, (len(self.variables),), np.int64)
        return spaces.Box(0, 255, self._shape, np.uint8)

    def obey(self, earlier: Observation | None = None) -> Observation:
        """Give new observations by machine and agent. A machine without an order keeps its earlier one."""
        observations = np.empty((*self.pads.shape, *self._shape), np.uint8)
        server = self.server
        with server:
            server.send(b"O", self._orders.tobytes())
            for i, kind in enumerate(self.kinds.tolist()):
                if kind == NOTHING:
                    if earlier is not None and not self._observes_variables:
                        observations[i] = earlier[i]
                elif server.expect(b"R") is not None:
                    self.logs[i] = server.log
                    server.read_into(self._rows[i])
                    server.read_into(observations[i].reshape(-1).data)
        return self.values.copy() if self._observes_variables else observations

    def info(self, machine: int, agent: int) -> Info:
        info: Info = dict(zip(self.variables, self.values[machine, agent].tolist(), strict=True))
        info["episode_frames"], info["shown_frames"] = int(self.frames[machine]), int(self.shown[machine, agent])
        if log := self.logs[machine]:
            info["log"] = log
        return info

"""A PettingZoo environment for several agents."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pettingzoo
from gymnasium import Space
from gymnasium.utils.seeding import np_random
from numpy.typing import ArrayLike, NDArray

from snesbench._actions import ActionKind
from snesbench._machines import RESET, STEP, TERMINATED, TRUNCATED, Info, Machines, Observation, episode_seed
from snesbench._server import FilePath, Setting
from snesbench.machine import peek


class ParallelEnv(pettingzoo.ParallelEnv[str, Observation, ArrayLike]):
    """Agents named "player_1", "player_2" and on act at once. With a `link`, each has a peer of its own.

    `agents` lists their seats, and is all of the game's `players` by default. The other arguments are `Env`'s.
    """

    metadata = {"name": "snesbench_v0", "render_modes": ["rgb_array"]}  # noqa: RUF012 (PettingZoo's own attribute)

    def __init__(
        self,
        *,
        agents: Sequence[int] | None = None,
        observe: str = "picture",
        actions: ActionKind | None = None,
        frame_skip: int = 1,
        render_mode: str | None = None,
        binary: FilePath | None = None,
        **settings: Setting,
    ) -> None:
        settings.update(frame_skip=frame_skip)
        self._machines = machines = Machines(1, agents, observe, actions, render_mode, binary, settings)
        self._generator = np_random()[0]
        self._last: Observation | None = None
        self._seats = {f"player_{player}": player for player in machines.agents}
        self.variables = machines.variables
        self.possible_agents, self.agents = list(self._seats), []
        self.observation_spaces = {agent: machines.observation_space() for agent in self._seats}
        self.action_spaces = {agent: machines.actions.space() for agent in self._seats}
        self.render_mode = render_mode
        self.metadata = {**self.metadata, "render_fps": machines.fps / frame_skip}

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], dict[str, Info]]:
        if seed is not None:
            self._generator = np_random(seed)[0]
        self._machines.seeds[0] = episode_seed(seed, self._generator)
        self.agents = list(self.possible_agents)
        return self._obey(RESET)

    def step(
        self, actions: Mapping[str, ArrayLike]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]]:
        machines, agents = self._machines, self.agents
        if not agents:
            raise ValueError("there is no episode under way: reset first")
        if actions.keys() != set(agents):
            raise ValueError(f"there must be an action for each of {agents}, and there is for {list(actions)}")
        machines.pads[0] = [machines.actions.pads(actions[agent]) for agent in agents]
        observations, infos = self._obey(STEP)
        if ending := int(machines.endings[0]):
            self.agents = []
        rewards = dict(zip(agents, machines.rewards[0].tolist(), strict=True))
        terminations, truncations = (dict.fromkeys(agents, ending == kind) for kind in (TERMINATED, TRUNCATED))
        return observations, rewards, terminations, truncations, infos

    def _obey(self, order: int) -> tuple[dict[str, Observation], dict[str, Info]]:
        self._machines.kinds[0] = order
        self._last = observations = self._machines.obey()[0]
        infos = {agent: self._machines.info(0, i) for i, agent in enumerate(self.agents)}
        return dict(zip(self.agents, observations, strict=True)), infos

    def peek(self, agent: str, place: str | int, size: int | None = None) -> NDArray[np.uint8]:
        """Read the memory of an agent's machine, as `Machine.peek` does."""
        return peek(self._machines.server, place, size, player=self._seats[agent])

    def render(self) -> Observation | None:
        """Give the first agent's picture."""
        return self._last[0].copy() if self.render_mode and self._last is not None else None

    def close(self) -> None:
        self._machines.server.close()

    def __enter__(self) -> "ParallelEnv":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

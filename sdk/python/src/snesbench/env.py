"""A Gymnasium environment for one agent."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from snesbench._actions import ActionKind
from snesbench._machines import RESET, STEP, TERMINATED, TRUNCATED, Info, Machines, Observation, episode_seed
from snesbench._server import FilePath, Setting
from snesbench.machine import peek


class Env(gymnasium.Env[Observation, ArrayLike]):
    """One agent plays a game, and bots or recorded inputs play the others.

    Args:
        player: The agent's seat, from 1.
        observe: "picture", "variables", a memory such as "wram", or a range such as "wram[0..0x1fff]".
        actions: One of stable-retro's kinds. The default is "filtered" with a `scenario`, and else "all".
        frame_skip: How many frames a step holds the pad for. Their rewards are added up.
        link: A link such as "wifi", with which the agent sees and acts through the rollback netcode.
        scenario: Stable-retro's scenario.json, or a folder with that and data.json.
        log: A folder that gets a run folder for each episode.
        binary: The snesbench program, if `find_binary` would not find it.
        settings: Any other flag of `snesbench env`, such as `rom`, `bot`, `frames` or `input_delay`.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 60}  # noqa: RUF012 (Gymnasium's own attribute)

    def __init__(
        self,
        *,
        player: int = 1,
        observe: str = "picture",
        actions: ActionKind | None = None,
        frame_skip: int = 1,
        link: FilePath | None = None,
        scenario: FilePath | None = None,
        log: FilePath | None = None,
        render_mode: str | None = None,
        binary: FilePath | None = None,
        **settings: Setting,
    ) -> None:
        settings.update(frame_skip=frame_skip, link=link, scenario=scenario, log=log)
        self._machines = Machines(1, [player], observe, actions, render_mode, binary, settings)
        self._last: Observation | None = None
        self.variables = self._machines.variables
        self.observation_space = self._machines.observation_space()
        self.action_space = self._machines.actions.space()
        self.render_mode = render_mode
        self.metadata = {**self.metadata, "render_fps": self._machines.fps / frame_skip}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        """Start again, and play one frame with the pad released. The seed fixes the bots and the link."""
        super().reset(seed=seed)
        self._machines.seeds[0] = episode_seed(seed, self.np_random)
        return self._obey(RESET), self._machines.info(0, 0)

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, Info]:
        machines = self._machines
        machines.pads[0, 0] = machines.actions.pads(action)
        observation, ending = self._obey(STEP), int(machines.endings[0])
        return (
            observation,
            float(machines.rewards[0, 0]),
            ending == TERMINATED,
            ending == TRUNCATED,
            machines.info(0, 0),
        )

    def _obey(self, order: int) -> Observation:
        self._machines.kinds[0] = order
        observation: Observation = self._machines.obey()[0, 0]
        self._last = observation
        return observation

    def peek(self, place: str | int, size: int | None = None) -> NDArray[np.uint8]:
        """Read the memory of the agent's machine, as `Machine.peek` does."""
        return peek(self._machines.server, place, size)

    def render(self) -> Any:  # noqa: ANN401 (Gymnasium's frame is a type variable)
        return self._last.copy() if self.render_mode and self._last is not None else None

    def close(self) -> None:
        self._machines.server.close()


gymnasium.register("snesbench/Game-v0", "snesbench.env:Env", vector_entry_point="snesbench.vector:VectorEnv")

"""A Gymnasium vector environment whose machines share one process."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import vector
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from snesbench._actions import ActionKind
from snesbench._machines import (
    NOTHING,
    RESET,
    STEP,
    TERMINATED,
    TRUNCATED,
    Info,
    Machines,
    Observation,
    episode_seed,
)
from snesbench._server import FilePath, Setting
from snesbench.machine import peek


class VectorEnv(vector.VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """Many copies of `Env`, with its arguments, on every core. The results are those of a `SyncVectorEnv`."""

    metadata = {"render_modes": ["rgb_array"], "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012 (Gymnasium's own attribute)

    def __init__(
        self,
        num_envs: int,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        player: int = 1,
        observe: str = "picture",
        actions: ActionKind | None = None,
        frame_skip: int = 1,
        render_mode: str | None = None,
        binary: FilePath | None = None,
        **settings: Setting,
    ) -> None:
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        settings.update(frame_skip=frame_skip)
        self._machines = machines = Machines(num_envs, [player], observe, actions, render_mode, binary, settings)
        self._generators = [np_random()[0] for _ in range(num_envs)]
        self._last: Observation | None = None
        self.variables = machines.variables
        self.num_envs, self.render_mode = num_envs, render_mode
        self.single_observation_space, self.single_action_space = machines.observation_space(), machines.actions.space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.metadata = {
            **self.metadata,
            "autoreset_mode": self.autoreset_mode,
            "render_fps": machines.fps / frame_skip,
        }

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """One seed gives machine i that seed plus i. `options={"reset_mask": mask}` resets only some."""
        chosen = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if chosen.shape != (self.num_envs,) or chosen.dtype != bool:
            raise ValueError(f"reset_mask must hold {self.num_envs} booleans")
        if self._last is None and not chosen.all():
            raise ValueError("the first reset must be of every machine")
        if isinstance(seed, Sequence):
            seeds = list(seed)
        else:
            super().reset(seed=seed)
            seeds = [None if seed is None else seed + i for i in range(self.num_envs)]
        if len(seeds) != self.num_envs:
            raise ValueError(f"there are {len(seeds)} seeds for {self.num_envs} machines")
        return self._obey(NOTHING, chosen, seeds), self._infos(chosen)

    def step(self, actions: ArrayLike) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        machines = self._machines
        machines.pads[:, 0] = machines.actions.pads(actions, (self.num_envs,))
        ended = machines.endings != 0
        if self.autoreset_mode is AutoresetMode.DISABLED and ended.any():
            raise ValueError(f"the machines {np.flatnonzero(ended)} have ended: reset them with a reset_mask")
        observations, everyone = self._obey(STEP, ended), np.ones(self.num_envs, bool)
        outcome = machines.rewards[:, 0].copy(), machines.endings == TERMINATED, machines.endings == TRUNCATED
        ended, final = machines.endings != 0, {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and ended.any():
            last = np.full(self.num_envs, None, object)
            for i in np.flatnonzero(ended):
                last[i] = observations[i].copy()
            final = {"final_obs": last, "_final_obs": ended, "final_info": self._infos(ended), "_final_info": ended}
            observations = self._obey(NOTHING, ended)
        return observations, *outcome, {**self._infos(everyone), **final}

    def _obey(self, order: int, resets: NDArray[np.bool_], seeds: Sequence[int | None] | None = None) -> Observation:
        """Reset some machines, and give the others an order."""
        machines = self._machines
        machines.kinds[:] = order
        for i in np.flatnonzero(resets).tolist():
            seed = seeds[i] if seeds else None
            if seed is not None:
                self._generators[i] = np_random(seed)[0]
            machines.kinds[i], machines.seeds[i] = RESET, episode_seed(seed, self._generators[i])
        self._last = machines.obey(self._last)
        return self._last[:, 0]

    def _infos(self, chosen: NDArray[np.bool_]) -> Info:
        machines = self._machines
        columns = dict(zip(machines.variables, machines.values[:, 0].T, strict=True))
        columns.update(episode_frames=machines.frames, shown_frames=machines.shown[:, 0])
        infos: Info = {}
        for name, column in columns.items():
            infos[name], infos[f"_{name}"] = column * chosen, chosen.copy()
        if any(machines.logs):
            logs = np.where(chosen, np.array(machines.logs, object), np.array(None))
            if logs.astype(bool).any():
                infos["log"], infos["_log"] = logs, logs.astype(bool)
        return infos

    def peek(self, machine: int, place: str | int, size: int | None = None) -> NDArray[np.uint8]:
        """Read the memory of one machine, numbered from 0, as `Machine.peek` does."""
        return peek(self._machines.server, place, size, machine=machine)

    def render(self) -> tuple[Any, ...] | None:
        return tuple(self._last[:, 0].copy()) if self.render_mode and self._last is not None else None

    def close_extras(self, **_: object) -> None:
        if hasattr(self, "_machines"):  # Gymnasium may close one that was never made
            self._machines.server.close()

import shutil
from contextlib import closing
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from pettingzoo.test import parallel_api_test, parallel_seed_test

import snesbench
import snesbench.env
from snesbench import Pad

GAME = Path(__file__).parents[3] / "game"
LINKS = pytest.mark.parametrize("link", [None, "wifi"])


def episode(env, seed):
    steps = [env.reset(seed=seed)]
    env.action_space.seed(0)
    while len(steps) == 1 or not any(steps[-1][2:4]):
        steps.append(env.step(env.action_space.sample()))
    return steps


@LINKS
@pytest.mark.parametrize("observe", ["picture", "variables", "wram:0-0xff"])
def test_gymnasiums_checker(link, observe):
    with gymnasium.make("snesbench/Game-v0", link=link, observe=observe, frame_skip=4) as env:
        check_env(env.unwrapped, skip_render_check=observe != "picture")


@LINKS
@pytest.mark.parametrize("players", [2, 4])
def test_pettingzoos_checkers(link, players):
    def make():
        return snesbench.ParallelEnv(link=link, players=players, sim="arena", frames=50)

    with make() as env:
        parallel_api_test(env, 100)
    parallel_seed_test(make, 20)


@LINKS
def test_a_seed_gives_one_episode(link):
    with (
        snesbench.Env(link=link, frames=120, frame_skip=4) as a,
        snesbench.Env(link=link, frames=120, frame_skip=4) as b,
    ):
        other, first = episode(a, 2), episode(a, 1)
        assert data_equivalence(first, episode(b, 1), exact=True)
        assert not data_equivalence(first, other)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@LINKS
def test_the_vector_is_its_machines(mode, link):
    settings = {"link": link, "frames": 30, "frame_skip": 4}
    ours = snesbench.VectorEnv(3, autoreset_mode=mode, **settings)
    theirs = SyncVectorEnv([lambda: snesbench.Env(**settings)] * 3, autoreset_mode=mode)
    with closing(ours), closing(theirs):
        assert data_equivalence(ours.reset(seed=5), theirs.reset(seed=5))
        for _ in range(20):
            actions = ours.action_space.sample()
            assert data_equivalence(ours.step(actions), theirs.step(actions))


@LINKS
def test_an_episode_leaves_a_log_of_its_rewards(lab, link):
    with snesbench.Env(link=link, log="logs", bot="fighter", observe="variables") as env:
        steps = episode(env, 1)
    *_, ended, _, info = steps[-1]
    assert ended
    damage = -np.diff([[step[-1]["health1"], step[-1]["health2"]] for step in steps], axis=0).clip(max=0).sum(axis=0)
    assert sum(step[1] for step in steps[1:]) == damage[1] - damage[0] != 0
    replayed = lab(f"replay {info['log']} --dump wram=a.bin")
    assert replayed["verified"]
    assert replayed["frames"] == info["episode_frames"]
    assert np.fromfile("a.bin", "<u2")[4:6].tolist() == [info["health1"], info["health2"]]


def test_a_linked_agent_sees_what_its_peer_showed(lab):
    with snesbench.Env(link="transcontinental", bot="masher", observe="wram:0-0x1fff", frames=150, log="logs") as env:
        steps = episode(env, 1)
    seen, *_, info = steps[100]
    log = steps[-1][-1]["log"]
    lab(f"replay {log} --peer 1 --to {info['shown_frames']} --dump wram=seen.bin")
    lab(f"replay {log} --to {info['shown_frames']} --dump wram=true.bin")
    assert seen.tobytes() == Path("seen.bin").read_bytes()[:0x2000] != Path("true.bin").read_bytes()[:0x2000]


@pytest.mark.parametrize("delay", [0, 3])
def test_a_press_waits_for_the_input_delay(delay):
    def steps_until_it_moves(**settings):
        with snesbench.Env(bot="idle", observe="variables", **settings) as env:
            env.reset(seed=1)
            heights = [env.step((Pad.UP if i >= 100 else Pad.NONE).action())[4]["y1"] for i in range(120)]
        return next(i for i, height in enumerate(heights[100:]) if height != heights[99])

    assert steps_until_it_moves(link="lan", input_delay=delay) == steps_until_it_moves() + delay


def test_a_setting_is_never_dropped():
    with snesbench.Env(profile="transcontinental", sim="arena", frames=40) as env:
        info = episode(env, 1)[30][-1]
    assert info["shown_frames"] > info["episode_frames"]
    for settings in ({"link": "lan", "profile": "wifi"}, {"agents": [2]}):
        with pytest.raises(TypeError):
            snesbench.Env(**settings)


def test_bad_actions_are_refused():
    with snesbench.Env(sim="arena", frames=2) as env:
        with pytest.raises(snesbench.SnesbenchError, match="reset first"):
            env.step([0] * 12)
        env.reset()
        for action in (3, [0] * 11, [2] * 12):
            with pytest.raises(ValueError, match=r"shape|0 or 1"):
                env.step(action)
        assert env.step([0] * 12)[3]


@pytest.mark.parametrize("actions", ["filtered", "discrete", "multi_discrete"])
def test_stable_retro_gives_the_same_rewards(tmp_path, actions):
    retro = pytest.importorskip("stable_retro")
    folder = tmp_path / "Duskwyrm-Snes"
    folder.mkdir()
    shutil.copy(GAME / "game.sfc", folder / "rom.sfc")
    for name in ("data.json", "scenario.json"):
        shutil.copy(GAME / name, folder)
    retro.data.Integrations.clear_custom_paths()
    retro.data.Integrations.add_custom_path(str(tmp_path))
    options = {"inttype": retro.data.Integrations.CUSTOM_ONLY, "use_restricted_actions": retro.Actions[actions.upper()]}
    with (
        retro.make(folder.name, state=retro.State.NONE, render_mode=None, **options) as theirs,
        snesbench.Env(scenario=folder, bot="idle", actions=actions) as ours,
    ):
        assert ours.action_space == theirs.action_space
        assert ours.reset()[0].shape == theirs.reset()[0].shape
        for env in (ours, theirs):  # its emulator takes other times to boot
            while env.step(ours.action_space.sample() * 0)[4]["clock"] != 59:
                pass
        ours.action_space.seed(1)
        rewards, ended = [], False
        while not ended:
            action = ours.action_space.sample()
            (_, reward, ended, _, info), expected = ours.step(action), theirs.step(action)
            assert (reward, ended, {name: info[name] for name in ours.variables}) == (*expected[1:3], expected[4])
            rewards.append(reward)
        assert any(rewards)

"""Eaters as a Gymnasium environment."""

import os
import signal
import subprocess
import sys
import time
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from conftest import REPOSITORY
from gymnasium.utils.env_checker import check_env

from eaters.gym_env import CHANNELS, EatersError

pytestmark = pytest.mark.usefixtures("desk")
DIRECTIONS = ["north", "east", "south", "west"]
SCRIPT = [f"({verb}: {way})" for verb in ("move", "jump") for way in DIRECTIONS] + ["(wait)"]


def make(**arguments):
    return gymnasium.make("eaters:Eaters-v0", **arguments)


@pytest.mark.parametrize("opponents", [[], ["mapper"]])
def test_it_passes_gymnasiums_checks_without_a_warning(opponents):
    with warnings.catch_warnings(), make(opponents=opponents, render_mode="ansi") as env:
        warnings.simplefilter("error")
        check_env(env.unwrapped)


@pytest.mark.parametrize(
    "opponents", [[], ["greedy"], ["mapper"], ["wanderer", "random", "jumper"]]
)
def test_a_seed_gives_the_game_of_eaters_run(desk, opponents):
    actions = np.random.default_rng(1).integers(9, size=60)
    desk.write("moves.txt", "\n".join(SCRIPT[action] for action in actions))
    games = desk.games("script:moves.txt", *opponents, "--seed", 5, "--games", 2, "--turns", 60)
    with make(opponents=opponents, turns=60) as env:
        for game in reversed(games):
            env.reset(seed=game["seed"])
            steps = [env.step(action) for action in actions]
            _, _, terminated, truncated, info = steps[-1]
            assert (terminated, truncated, info["end"]) == (False, True, "turn-limit")
            scores = [eater["score"] for eater in game["eaters"]]
            assert [eater["score"] for eater in info["eaters"]] == scores
            assert sum(step[1] for step in steps) == scores[0]


def test_a_player_is_sent_the_same_input_and_its_actions_mean_the_same(desk):
    desk.write(
        "player.py",
        """
        from eaters import Player
        from eaters.gym_env import ACTIONS, observe

        class Cycler(Player):
            def act(self, senses):
                print(senses, observe(senses).tolist(), file=log)
                return ACTIONS[self.turn % 9]

        with open("log.txt", "w") as log:
            Cycler().serve()
        """,
    )
    desk.games("cmd:python3 player.py", "mapper", "--seed", 3, "--turns", 20)
    seen = []
    with make(opponents=["mapper"]) as env:
        observation, info = env.reset(seed=3)
        for turn in range(20):
            seen.append(f"{info['input']} {observation.tolist()}")
            observation, _, _, _, info = env.step(turn % 9)
    assert Path("log.txt").read_text().splitlines() == seen


def test_a_small_game_from_start_to_end(desk):
    desk.write("map.txt", "#####\n#@nb#\n#####")
    with make(map="map.txt", render_mode="ansi") as env:
        observation, _ = env.reset(seed=0)
        row = [[CHANNELS[channel] for channel in np.flatnonzero(cell)] for cell in observation[2]]
        assert row == [["wall"], ["wall"], ["eater"], ["normalfood"], ["bonusfood"]]
        assert "nb#" in env.render()
        assert [env.step(action)[1:4] for action in (0, 1, 1)] == [
            (-5, False, False),
            (5, False, False),
            (10, True, False),
        ]
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step(0)


def test_a_game_without_a_seed_can_be_repeated():
    with make() as env:
        _, first = env.reset()
        assert env.reset()[1] != first
        assert env.reset(seed=first["seed"])[1] == first


def test_a_wrong_argument_is_named():
    with pytest.raises(EatersError, match="Did you mean `mapper`"):
        make(opponents=["maper"])
    with pytest.raises(EatersError, match="nowhere"):
        make(map="nowhere")
    with pytest.raises(TypeError, match="must be a list"):
        make(opponents="mapper")
    with make() as env:
        env.reset()
        with pytest.raises(ValueError, match="from 0 to 8"):
            env.unwrapped.step(-1)
        with pytest.raises(TypeError, match=r"an integer, and 1\.5 is not"):
            env.unwrapped.step(1.5)


def test_an_opponent_that_crashes_is_named_and_the_next_game_can_begin(desk):
    desk.write("map.txt", "######\n#@#@n#\n######")
    with make(opponents=[REPOSITORY / "tests/agents/overflow.soar"], map="map.txt") as env:
        for _ in range(2):
            with pytest.raises(EatersError, match=r"overflow\.soar: Crashed"):
                env.reset(seed=1)
                env.step(8)


def test_an_opponent_that_stalls_draws_a_warning():
    with make(opponents=[REPOSITORY / "tests/agents/tie.soar"], turns=2) as env:
        env.reset(seed=1)
        env.step(8)
        with pytest.warns(UserWarning, match=r"tie\.soar: Stalled"):
            env.step(8)


@pytest.mark.parametrize("imports", ["gymnasium", "eaters, gymnasium", "gymnasium, eaters"])
def test_the_order_of_imports_does_not_matter(imports):
    program = f"import {imports}; gymnasium.make('eaters:Eaters-v0').reset()"
    subprocess.run([sys.executable, "-W", "error", "-c", program], check=True)


def test_importing_the_package_needs_no_gymnasium():
    program = "import sys, eaters; assert not {'gymnasium', 'numpy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)


def processes_with(mark):
    found = set()
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            if mark.encode() in (folder / "environ").read_bytes():
                found.add(folder.name)
        except OSError:
            pass
    return found


def wait_until(has_happened):
    deadline = time.monotonic() + 120
    while not has_happened():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_reset_starts_no_process_and_closing_ends_them(monkeypatch, tmp_path):
    monkeypatch.setenv("MARK", str(tmp_path))
    with make(opponents=["nibbler"]) as env:
        env.reset()
        first = processes_with(f"MARK={tmp_path}")
        env.reset()
        assert len(first) == 2
        assert processes_with(f"MARK={tmp_path}") == first
    wait_until(lambda: not processes_with(f"MARK={tmp_path}"))


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize("opponents", [[], ["mapper", "cmd:touch started; sleep 999"]])
def test_nothing_outlives_a_python_that_is_killed(tmp_path, opponents):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    program = (
        "import gymnasium\n"
        f"env = gymnasium.make('eaters:Eaters-v0', opponents={opponents})\n"
        "env.reset(); env.step(0); open('started', 'w'); input()"
    )
    environment = {**os.environ, "TMPDIR": str(scratch)}
    command = [sys.executable, "-c", program]
    with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE) as python:
        wait_until(Path("started").exists)
        assert len(processes_with(f"TMPDIR={scratch}")) > 1
        python.send_signal(signal.SIGKILL)
    wait_until(lambda: not processes_with(f"TMPDIR={scratch}"))
    assert not list(scratch.iterdir())

"""The manual's Python, scenarios and learning curve. The Rust tests follow its commands."""

import ast
import re
import shlex
import statistics
import subprocess
import sys
from pathlib import Path

from conftest import REPOSITORY


def blocks(page, language):
    text = (REPOSITORY / "docs" / page).read_text(encoding="utf-8")
    return re.findall(f"```{language}[^\n]*\n(.*?)```", text, re.DOTALL)


def test_the_world_and_its_scenario(desk):
    world, _ = blocks("worlds.md", "python")
    [scenario] = blocks("worlds.md", "toml")
    desk.eaters("new", "--world", ".")
    assert Path("world.py").read_text() == world
    desk.write("scenario.toml", scenario)
    desk.eaters("test", "scenario.toml", "--agent", "agent.soar")


def test_the_environment(desk):
    _, program = blocks("worlds.md", "python")
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    [(_, learner), (opponent, score)] = ast.literal_eval(printed)
    assert opponent == "mapper"
    assert score > learner


def test_the_players(desk):
    walker, trained = blocks("players.md", "python")
    for program in walker, trained:
        desk.write("player.py", program)
        [game] = desk.games("cmd:python3 player.py", "mapper", "--seed", 1, "--turns", 3)
        eater = game["eaters"][0]
        assert (eater["status"], eater["findings"]) == ("playing", [])
        assert eater["score"] > 0


def test_the_frozen_lake_agent_learns(desk):
    _, block = blocks("worlds.md", "sh")
    write, learn = (shlex.split(line) for line in block.splitlines())
    desk.eaters(*write[1:])
    scores = [game["eaters"][0]["score"] for game in desk.games(*learn[2:])]
    # An agent that acts at random wins about one game in seventy.
    assert statistics.mean(scores[:30]) < 0.25 < statistics.mean(scores[-60:])
    assert "<svg" in Path("curve.svg").read_text(encoding="utf-8")

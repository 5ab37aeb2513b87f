"""`eaters.World`, and Gymnasium's environments as worlds."""

import json
import os
import subprocess
import sys
from pathlib import Path

import gymnasium
import pytest
from conftest import REPOSITORY

from eaters import Command, CommandError

RESET = {"reset": {"seed": 7, "settings": {}}}


def act(*actions):
    return {"commands": [{"act": {"action": action}} for action in actions]}


def answers(arguments, *messages):
    """What a Python program answers to these messages."""
    lines = "".join(json.dumps(message, ensure_ascii=False) + "\n" for message in messages)
    # This is the encoding that pipes have on many Windows machines.
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    command = [sys.executable, *arguments]
    output = subprocess.check_output(command, input=lines.encode(), env=environment)
    return [json.loads(line) for line in output.splitlines()]


def gym_answers(name, *messages):
    return answers(["-m", "eaters.gym_world", name], *messages)


ECHO = """
    import numpy as np
    from eaters import World

    class Echo(World):
        def reset(self, seed, settings):
            self.senses = {"seed": np.int64(seed), "ticks": 0, **settings}

        def sense(self):
            print("sensing")
            return self.senses

        def obey(self, command):
            self.senses["said"] = command.text("words")
            self.score += np.float32(0.5)
            if self.senses["said"] == "bye":
                self.end = "left"

        def tick(self):
            self.senses["ticks"] += 1

        def call(self, name, argument):
            return argument.upper() if name == "shout" else None

    Echo().serve()
    """


def test_a_world_answers_each_kind_of_message(desk):
    desk.write("world.py", ECHO)
    assert answers(
        ["world.py"],
        {"reset": {"seed": 7, "settings": {"room": "世界"}}},
        {"call": "shout", "argument": "café"},
        {"call": "whisper", "argument": ""},
        {"commands": [{"say": "hi"}, {"say": {"words": "hi"}}]},
        {"commands": [{"say": {"words": "bye"}}, {"say": {"words": "late"}}]},
        RESET,
    ) == [
        {"input": {"seed": 7, "ticks": 0, "room": "世界"}, "score": 0},
        {"result": "CAFÉ"},
        {},
        {
            "input": {"seed": 7, "ticks": 1, "room": "世界", "said": "hi"},
            "score": 0.5,
            "status": ["error", "complete"],
            "reasons": ["^words is not a string", None],
        },
        {
            "input": {"seed": 7, "ticks": 1, "room": "世界", "said": "bye"},
            "score": 1,
            "status": ["complete", "error"],
            "reasons": [None, "the game was over"],
            "end": "left",
        },
        {"input": {"seed": 7, "ticks": 0}, "score": 0},
    ]


def test_a_world_serves_a_real_agent(desk):
    desk.write("world.py", ECHO)
    desk.write(
        "agent.soar",
        """
        sp {speak (state <s> ^io <io>) (<io> ^input-link.seed 3 ^output-link <out>)
        --> (<out> ^say.words bye) (write (exec shout |café|))}
        """,
    )
    ran = desk.eaters("run", "--game", "cmd:python3 world.py", "agent.soar", "--seed", 3, "--json")
    game = json.loads(ran.stdout)
    assert (game["end"], game["turns"], game["eaters"][0]["score"]) == ("left", 1, 0.5)
    assert "CAFÉ" in ran.stderr


@pytest.mark.parametrize("game", [["agent.soar", "--game"], []])
def test_a_traceback_has_the_users_line_and_none_of_the_packages(desk, game):
    desk.write("agent.soar", "")
    desk.write(
        "faulty.py",
        f"""
        import copy
        from eaters import Player, World

        def helper():
            return copy.deepcopy([[[[[[[[(x for x in "no copy")]]]]]]]])

        class Faulty({"World" if game else "Player"}):
            def reset(self, *_):
                helper()

            sense = obey = act = reset

        Faulty().serve()
        """,
    )
    ran = desk.eaters("run", *game, "cmd:python3 faulty.py", status=2 if game else 1)
    said = ran.stdout + ran.stderr
    assert all(part in said for part in ("in reset", "in helper", "no copy", "TypeError"))
    assert "in serve" not in said


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("self.score = float('inf')", "`score` is inf"),
        ("self.senses['arm'] = {'angles': np.array([0, np.nan])}", "`input.arm.angles` is nan"),
    ],
)
def test_a_number_that_is_not_finite_is_named(desk, fault, words):
    desk.write("world.py", ECHO.replace('self.senses["ticks"] += 1', fault))
    desk.write("agent.soar", "")
    ran = desk.eaters("run", "--game", "cmd:python3 world.py", "agent.soar", status=2)
    assert words in ran.stderr


def test_a_seed_repeats_a_world_that_takes_no_care_of_chance(desk):
    desk.write(
        "world.py",
        """
        import random
        from eaters import World

        class Careless(World):
            def reset(self, seed, settings):
                self.score = random.random()
                self.end = "".join(set("abcdefghijklmnop"))

            def sense(self):
                return {}

            def obey(self, command):
                pass

        Careless().serve()
        """,
    )
    desk.write("agent.soar", "")

    def play(seed):
        [game] = desk.games("--game", "cmd:python3 world.py", "agent.soar", "--seed", seed)
        return game["end"], game["eaters"][0]["score"]

    assert play(1) == play(1) != play(2)


@pytest.mark.parametrize("value", ["north", {}, {"n": [1, 2]}, {"n": {"deeper": 1}}])
def test_a_command_of_the_wrong_shape_is_the_agents_mistake(value):
    command = Command("go", value)
    for read in command.integer, command.number, command.text:
        with pytest.raises(CommandError):
            read("n")
    with pytest.raises(CommandError, match="n must be one of these: 1, 3"):
        command.choice("n", {1: "one", 3: "three"})


def test_a_command_gives_values_of_the_kind_asked_for():
    command = Command("go", {"count": 2, "speed": 1.5, "way": "left"})
    assert (command.integer("count"), command.number("speed")) == (2, 1.5)
    assert command.text("way") == command.choice("way", ["left", "right"]) == "left"
    with pytest.raises(CommandError):
        command.integer("speed")


def test_the_new_world_passes_its_scenario_and_a_wrong_agent_does_not(desk):
    desk.eaters("new", "--world")
    desk.eaters("test", "world/scenario.toml", "--agent", "world/agent.soar")
    desk.write("wrong.soar", Path("world/agent.soar").read_text().replace("right)", "up)"))
    ran = desk.eaters("test", "world/scenario.toml", "--agent", "wrong.soar", status=1)
    assert "Traceback" not in ran.stdout + ran.stderr


def test_an_episode_ends_a_turn_after_its_last_reward():
    lake = {"reset": {"seed": 1, "settings": {"desc": ["SFG"], "is_slippery": False}}}
    first, idle, wrong, moved, won, last, again = gym_answers(
        "FrozenLake-v1", lake, act(), act(4), act(2, 2), act(2), act(), RESET
    )
    assert first["input"] == {"step": 0, "observation": 0, "reward": 0, "action": [0, 1, 2, 3]}
    assert first["picture"].strip() == "@FG"
    assert idle["input"] == wrong["input"] == first["input"]
    assert (wrong["status"], moved["status"]) == (["error"], ["complete", "error"])
    assert won["input"] == {"step": 2, "observation": 2, "reward": 1, "action": []}
    assert (won["score"], won.get("end")) == (1, None)
    assert (last["score"], last["end"]) == (1, "terminated")
    assert again["picture"].split() == ["@FFF", "FHFH", "FFFH", "HFFG"]
    assert (again["input"], again["score"]) == (first["input"], 0)


def test_a_seed_gives_gymnasiums_own_episode():
    env = gymnasium.make("CartPole-v1", max_episode_steps=2)
    expected = [env.reset(seed=7)[0], env.step(1)[0], env.step(0)[0]]
    reset = {"reset": {"seed": 7, "settings": {"max_episode_steps": 2}}}
    *steps, last = gym_answers("CartPole-v1", reset, act(1), act(0), act())
    assert [step["input"]["observation"] for step in steps] == [
        {f"at-{index}": value for index, value in enumerate(row.tolist())} for row in expected
    ]
    assert (last["score"], last["end"]) == (2, "truncated")


def test_any_shape_of_observation_reaches_the_agent(desk):
    desk.write(
        "odd.py",
        """
        import gymnasium, numpy as np
        from gymnasium.spaces import Discrete
        print("Hello from a package", flush=True)

        class Odd(gymnasium.Env):
            action_space = Discrete(2, start=-1)
            observation_space = Discrete(1)

            def reset(self, seed=None, options=None):
                grid = np.array([[1, 1], [2, np.inf]])
                return {"grid": grid, "pair": (np.True_, "word"), "nothing": None}, {}

        gymnasium.register("Odd-v0", Odd, disable_env_checker=True)
        """,
    )
    desk.write(
        "agent.soar",
        """
        sp {look (state <s> ^io.input-link <in>) (<in> ^action -1 ^action 0 ^observation <o>)
           (<o> ^grid <grid> ^pair <pair> -^nothing) (<pair> ^at-0 1 ^at-1 word)
           (<grid> ^at-0.at-1 1.0 ^at-1.at-1 |inf|)
        --> (write |all there|) (halt)}
        """,
    )
    assert "all there" in desk.eaters("run", "--game", "gym:odd:Odd-v0", "agent.soar").stderr


@pytest.mark.parametrize(
    ("name", "words"), [("FrozenLak-v1", "Did you mean"), ("Pendulum-v1", "must be Discrete")]
)
def test_an_environment_that_cannot_be_used_is_refused_in_plain_words(desk, name, words):
    desk.write("agent.soar", "")
    said = desk.eaters("run", "--game", f"gym:{name}", "agent.soar", status=2).stderr
    assert words in said
    assert "Traceback" not in said


def test_a_python_without_gymnasium_hands_over_or_says_what_to_install(desk, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "bare"], check=True)
    [python] = tmp_path.glob("bare/Scripts/python.exe" if os.name == "nt" else "bare/bin/python")
    desk.write("agent.soar", "sp {stop (state <s> ^io.input-link.action 3) --> (halt)}")
    desk.environment.update(EATERS_PYTHON=str(python), EATERS_INSTALLED_PYTHON=sys.executable)
    [game] = desk.games("--game", "gym:FrozenLake-v1", "agent.soar")
    assert game["eaters"][0]["status"] == "halted"

    environment = {**os.environ, "PYTHONPATH": str(REPOSITORY / "crates/cli/python")}
    command = [python, "-m", "eaters.gym_world", "FrozenLake-v1"]
    ran = subprocess.run(command, env=environment, input="", capture_output=True, text=True)
    assert ran.returncode == 1
    assert "has no Gymnasium" in ran.stderr

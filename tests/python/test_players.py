"""`eaters.Player`, and how the program starts Python."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import PROGRAM

EAST = """
    from eaters import Player

    class East(Player):
        def act(self, senses):
            return {"move": {"direction": "east"}}

    East().serve()
    """


def test_a_player_hears_of_each_start_turn_and_end(desk):
    desk.write(
        "player.py",
        """
        from eaters import Player

        class Diarist(Player):
            def start(self):
                events.append("start")

            def act(self, senses):
                events.append(self.turn)

            def finish(self, senses, end):
                events.append(end)

        events = []
        Diarist().serve()
        with open("events.txt", "w") as file:
            print(*events, file=file)
        """,
    )
    games = desk.games("cmd:python3 player.py", "--games", 2, "--turns", 2, "--keep-agent")
    assert [game["eaters"][0]["findings"] for game in games] == [[], []]
    assert Path("events.txt").read_text().split() == ["start", "0", "1", "turn-limit"] * 2


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_nothing_that_is_printed_breaks_the_protocol(desk, unbuffered):
    desk.write(
        "player.py",
        """
        import os, sys
        if not os.environ["PYTHONUNBUFFERED"]:
            print("before the import")
        from eaters import Player
        print("after the import", flush=True)

        class Talker(Player):
            def act(self, senses):
                print("caf\\u00e9 \\u4e16\\u754c", senses["eater"]["name"])
                os.system("echo from a child")
                os.write(1, b"from C\\n")
                assert sys.stdin.read() == ""
                if self.turn == 2:
                    sys.exit(1)
                return {"move": {"direction": "east"}}

        Talker().serve()
        """,
    )
    # This is the encoding that pipes have on many Windows machines.
    desk.environment.update(PYTHONUNBUFFERED=unbuffered, PYTHONIOENCODING="cp1252")
    desk.write("map.txt", "@nnn")
    line = ["run", "cmd:python3 player.py", "--map", "map.txt", "--name", "Zoë", "--json"]
    [eater] = json.loads(desk.eaters(*line, status=1).stdout)["eaters"]
    assert eater["score"] == 10
    message = eater["findings"][0]["message"]
    for words in ["Crashed on turn 3", "after the import", "café 世界 Zoë", "a child", "from C"]:
        assert words in message


def test_the_users_own_python_path_is_kept(desk, tmp_path):
    (tmp_path / "library").mkdir()
    desk.write("library/east.py", EAST)
    desk.environment["PYTHONPATH"] = str(tmp_path / "library")
    [game] = desk.games("cmd:python3 -m east", "--turns", 2)
    assert game["eaters"][0]["status"] == "playing"


@pytest.mark.skipif(sys.platform == "win32", reason="it makes links")
def test_python3_is_the_users_own_or_else_the_one_that_eaters_was_installed_with(desk, tmp_path):
    for folder in ["tool/bin", "tool/lib/python3.99/site-packages/eaters-1.dist-info", "my bin"]:
        (tmp_path / folder).mkdir(parents=True)
    program = tmp_path / "tool/bin/eaters"
    try:
        os.link(PROGRAM, program)
    except OSError:
        program.write_bytes(Path(PROGRAM).read_bytes())
        program.chmod(0o755)
    (tmp_path / "my bin/sh").symlink_to("/bin/sh")
    desk.write("player.py", "import sys; sys.exit(sys.executable)")

    def says():
        command = [program, "run", "cmd:python3 player.py", "--seed", "1"]
        ran = subprocess.run(command, env={"PATH": str(tmp_path / "my bin")}, capture_output=True)
        return (ran.stdout + ran.stderr).decode()

    assert "python3: " in says()
    for python in ["tool/bin/python3", "my bin/python3"]:
        (tmp_path / python).symlink_to(os.path.realpath(sys.executable))
        assert python in says()

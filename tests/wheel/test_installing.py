"""Runs each command of the manual that installs something. EATERS_WHEEL names a Linux wheel.

`.ci/wheel` runs this, with a Python that has uv and pipx.
"""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]
WHEEL = Path(os.environ["EATERS_WHEEL"]).resolve()
STARTS = ("uv ", "uvx ", "pip ", "pipx ", "eaters soar install --from ")
PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]
MANUAL = "".join(page.read_text(encoding="utf-8") for page in PAGES)


def commands():
    """A block's commands stay together, since one may need what another has fetched."""
    blocks = [block.splitlines() for block in re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL)]
    spans = [[span] for span in re.findall(r"(?<!`)`([^`\n]+)`", MANUAL)]
    found = ([line for line in lines if line.startswith(STARTS)] for lines in blocks + spans)
    return sorted({"\n".join(lines) for lines in found if lines})


def shell(script):
    return ["bash", "-ec", script.replace("WHEEL", WHEEL.name)]


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    """A folder that has the wheel, and that is also where everything is installed."""
    shutil.copy(WHEEL, tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("SHELL", "/bin/bash")
    for name in list(os.environ):
        if name.startswith(("XDG_", "PIPX_", "UV_TOOL_", "EATERS_")) or name == "SOAR_HOME":
            monkeypatch.delenv(name)
    monkeypatch.setenv("EATERS_OFFLINE", "1")
    folders = [tmp_path / "venv/bin", Path(sys.executable).parent, os.environ["PATH"]]
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)))


def assert_plays(program):
    subprocess.run([program, "run", "--turns", "3"], check=True)


@pytest.mark.parametrize("command", commands())
def test_a_command(command):
    if command.startswith("uvx "):
        lab = subprocess.Popen(
            shell(f"{command} --no-open"), stdout=subprocess.PIPE, start_new_session=True
        )
        address = lab.stdout.readline()
        os.killpg(lab.pid, signal.SIGTERM)
        lab.wait()
        assert address.startswith(b"http://127.0.0.1")
        return

    if command.startswith(("pip ", "eaters ")):
        subprocess.run([sys.executable, "-m", "venv", "venv"], check=True)
    if command.startswith("eaters "):
        prepare = "pip install --no-deps ./WHEEL && pip download --no-deps soar-sml==9.6.5"
        subprocess.run(shell(prepare), check=True)
    subprocess.run(shell(command), check=True)

    if command == "uv tool update-shell":
        assert ".local/bin" in Path(".bashrc").read_text()
    elif command == "pip install soar-sml":
        subprocess.run(["python", "-c", "import soar_sml"], check=True)
    else:
        assert_plays(".local/bin/eaters" if command.startswith(("uv ", "pipx ")) else "eaters")


def test_gradescopes_setup():
    [script] = re.findall(r"```sh setup.sh\n(.*?)```", MANUAL, re.DOTALL)
    here = shlex.quote(str(Path.cwd()))
    script = script.replace("/opt/", f"{here}/").replace("/autograder/source/", "./")
    # The test leaves this machine's own packages alone. It already has Python's venv.
    subprocess.run(shell("apt-get() { :; }\n" + script), check=True)
    assert_plays("eaters/bin/eaters")


def test_the_dockerfiles_installation():
    [line] = re.findall(r"^RUN (.*)", MANUAL, re.MULTILINE)
    subprocess.run([sys.executable, "-m", "venv", "venv"], check=True)
    subprocess.run(shell(line.replace("/tmp/", "./")), check=True)
    assert_plays("eaters")

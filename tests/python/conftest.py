"""These tests need an eaters program, in EATERS_BIN or on the PATH, and its package."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]
PROGRAM = os.path.abspath(os.environ.get("EATERS_BIN") or shutil.which("eaters") or "eaters")


class Desk:
    """An empty working directory."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # The program must lend its package to the Python that it starts.
        self.environment = {**os.environ, "EATERS_PYTHON": sys.executable, "NO_COLOR": "1"}
        self.environment.pop("PYTHONPATH", None)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(textwrap.dedent(text), encoding="utf-8")

    def eaters(self, *arguments: object, status: int = 0) -> subprocess.CompletedProcess[str]:
        ran = subprocess.run(
            [PROGRAM, *map(str, arguments)],
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        assert ran.returncode == status, ran.stdout + ran.stderr
        return ran

    def games(self, *arguments: object) -> list[dict]:
        """The results of `eaters run`."""
        lines = self.eaters("run", "--json", *arguments).stdout.splitlines()
        return [json.loads(line) for line in lines]


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.setenv("EATERS_BIN", PROGRAM)
    monkeypatch.chdir(tmp_path)
    return Desk(tmp_path)

"""Eaters as a Gymnasium environment: `gymnasium.make("eaters:Eaters-v0")`."""

from __future__ import annotations

import contextlib
import json
import operator
import os
import shutil
import subprocess
import sys
import tempfile
import warnings
import weakref
from importlib import metadata
from typing import IO, TYPE_CHECKING, Any, Sequence, SupportsIndex, cast

import gymnasium
import numpy as np

from ._eager import EagerWait
from ._lines import Object

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Observation = NDArray[np.int8]

_DIRECTIONS = ("north", "east", "south", "west")
ACTIONS: tuple[Object, ...] = (
    *({"move": {"direction": direction}} for direction in _DIRECTIONS),
    *({"jump": {"direction": direction}} for direction in _DIRECTIONS),
    {},
)
"""Each action's commands, as a `Player` gives them."""
# The program takes the same actions as the letters of a replay.
_STEPS = [b'{"step":"%c"}\n' % letter for letter in b"neswNESW."]

CHANNELS = ("wall", "eater", "normalfood", "bonusfood", "other")
"""What the last axis of an observation stands for. `other` is anything that a map has made up."""
_SHAPE = (5, 5, len(CHANNELS))


def _encode(contents: Sequence[str]) -> bytes:
    found = {word if word in CHANNELS else "other" for word in contents if word != "empty"}
    return bytes(channel in found for channel in CHANNELS)


_USUAL_CELLS = {word: _encode([word]) for word in ("empty", *CHANNELS)}


def observe(senses: Object) -> Observation:
    """The observation for a `Player`'s input link, so that a trained policy can play as one."""
    view = senses["view"]
    try:
        cells = [_USUAL_CELLS[cell] for row in view for cell in row]
    except (KeyError, TypeError):
        cells = [_encode([cell] if isinstance(cell, str) else cell) for row in view for cell in row]
    return np.ndarray((len(view), len(view), len(CHANNELS)), np.int8, bytearray().join(cells))


class EatersError(RuntimeError):
    """The eaters program refused an argument, or an opponent crashed or hung."""


def _find_program() -> str:
    """The program that `EATERS_BIN` names, or that came in the same wheel, or is on the PATH."""
    if os.environ.get("EATERS_BIN"):
        return os.path.abspath(os.environ["EATERS_BIN"])
    with contextlib.suppress(metadata.PackageNotFoundError):
        for file in metadata.files("eaters") or ():
            if file.name in ("eaters", "eaters.exe") and os.path.isfile(file.locate()):
                return str(file.locate())
    program = shutil.which("eaters")
    if program is None:
        raise EatersError("cannot find the eaters program: install its wheel, or set EATERS_BIN")
    return program


class _Program:
    """A running `eaters gym`. If this process dies, its input closes, and so it ends too."""

    def __init__(self, command: list[str], folder: str) -> None:
        # A pipe that nobody reads could fill up.
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._errors
        )
        self._requests = cast("IO[bytes]", self._process.stdin)
        self._answers = cast("IO[bytes]", self._process.stdout)
        self._await_answer = EagerWait(self._answers.fileno())
        self.close = weakref.finalize(self, self._end, self._process, self._errors)
        # The program says when it is ready, and by then it has given any warnings about the map.
        self.ask(b"")
        sys.stderr.write(self._read_errors())

    @staticmethod
    def _end(process: subprocess.Popen[bytes], errors: IO[bytes]) -> None:
        # Closing its input would not be enough, since a forked process may hold that open.
        with contextlib.suppress(OSError), errors, process:
            process.kill()
        process.wait()

    def is_running(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: bytes) -> Any:
        try:
            self._requests.write(request)
            self._requests.flush()
            self._await_answer()
            line = self._answers.readline()
        except OSError:
            line = b""
        except BaseException:
            # After Ctrl-C, this request's answer would be taken for the next one's.
            self.close()
            raise
        if not line:
            status = self._process.wait()
            message = self._read_errors().strip() or f"eaters ended with the status {status}"
            self.close()
            raise EatersError(message)
        return json.loads(line.decode())

    def _read_errors(self) -> str:
        self._errors.seek(0)
        return self._errors.read().decode(errors="replace")


class EatersEnv(gymnasium.Env["Observation", SupportsIndex]):
    """Eaters, with the learner as the first eater. The arguments are those of `eaters run`."""

    metadata = {"render_modes": ["ansi"], "render_fps": 10}  # noqa: RUF012

    def __init__(
        self,
        opponents: Sequence[str | os.PathLike[str]] = (),
        map: str | os.PathLike[str] | None = None,
        turns: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        if isinstance(opponents, str):
            raise TypeError(f"opponents must be a list, such as [{opponents!r}]")
        if render_mode not in (None, "ansi"):
            raise ValueError(f"the only render_mode is 'ansi', not {render_mode!r}")
        self.render_mode = render_mode
        self.observation_space = gymnasium.spaces.Box(0, 1, _SHAPE, np.int8)
        self.action_space = gymnasium.spaces.Discrete(len(ACTIONS))
        self._command = [_find_program(), "gym"]
        if map is not None:
            self._command.append(f"--map={os.fspath(map)}")
        if turns is not None:
            self._command.append(f"--turns={turns}")
        self._command += ["--", *(os.fspath(opponent) for opponent in opponents)]
        self._folder = os.getcwd()
        self._program = _Program(self._command, self._folder)
        self._score = 0
        self._has_game = False
        self._is_over = False
        self._warned_of: set[str] = set()

    def reset(
        self, *, seed: int | None = None, options: Object | None = None
    ) -> tuple[Observation, Object]:
        """Starts the game of `eaters run --seed`. Without a seed, `info` says which was drawn."""
        if seed is not None and seed >= 2**64:
            raise ValueError(f"a seed must be less than 2**64, and {seed} is not")
        super().reset(seed=seed)
        if seed is None:
            seed = int(self.np_random.integers(1_000_000_000))
        if not self._program.is_running():
            self._program = _Program(self._command, self._folder)
        self._has_game = False
        senses = self._program.ask(b'{"reset":%d}\n' % seed)["input"]
        self._score = senses["eater"]["score"]
        self._has_game = True
        self._is_over = False
        return observe(senses), {"input": senses, "seed": seed}

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, Object]:
        """Plays a turn. The reward is the change in score, and the turn limit is a truncation."""
        try:
            index = operator.index(action)
        except TypeError:
            raise TypeError(f"an action is an integer, and {action!r} is not") from None
        if not 0 <= index < len(_STEPS):
            raise ValueError(f"an action is from 0 to {len(_STEPS) - 1}, and {index} is not")
        if self._is_over:
            raise gymnasium.error.ResetNeeded("the game is over: call reset()")
        answer = self._ask_of_game(_STEPS[index])
        info = answer.get("last", answer)
        score = info["input"]["eater"]["score"]
        reward = float(score - self._score)
        self._score = score
        self._is_over = "end" in info
        if self._is_over:
            self._warn_of_opponents(info["eaters"])
        truncated = info.get("end") == "turn-limit"
        return observe(info["input"]), reward, self._is_over and not truncated, truncated, info

    def render(self) -> Any:
        """The whole board as text, if `render_mode` is `ansi`."""
        return self._ask_of_game(b'"draw"\n')["board"] if self.render_mode else None

    def close(self) -> None:
        """Ends the program. A later `reset` starts it again."""
        self._has_game = False
        self._program.close()

    def _ask_of_game(self, request: bytes) -> Any:
        if not self._has_game:
            raise gymnasium.error.ResetNeeded("there is no game: call reset()")
        # If this raises, the program has been ended, and the game with it.
        self._has_game = False
        answer = self._program.ask(request)
        self._has_game = True
        return answer

    def _warn_of_opponents(self, eaters: list[Object]) -> None:
        """A learner that beats a broken opponent has not learnt what its author thinks."""
        for eater in eaters:
            if eater["diagnosis"] and eater["name"] not in self._warned_of:
                self._warned_of.add(eater["name"])
                warnings.warn(f"{eater['player']}: {eater['diagnosis']}", stacklevel=3)

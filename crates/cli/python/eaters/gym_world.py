"""Any Gymnasium environment with discrete actions as a world. `--game gym:NAME` starts this."""

from __future__ import annotations

import math
import os
import re
import subprocess
import sys
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NoReturn

from . import _lines
from ._lines import Object
from .world import Command, CommandError, World

if TYPE_CHECKING:
    from gymnasium import Env

# Text renderings mark the agent's cell with a background colour, which plain text cannot show.
_HIGHLIGHT = re.compile(r"\x1b\[(?:\d+;)*4[0-7](?:;\d+)*m[^\x1b]")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def _for_link(value: Any) -> Any:
    """An observation as the input link holds it."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): _for_link(item) for key, item in value.items() if item is not None}
    if isinstance(value, (list, tuple)):
        # Several values of one attribute would have no order, and no repeats.
        return _for_link({f"at-{index}": item for index, item in enumerate(value)})
    if isinstance(value, bool):
        return int(value)
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value


class GymWorld(World):
    """The environment that `gymnasium.make(name, **settings)` gives."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._env: Env[Any, Any] | None = None
        self._settings: Object = {}
        self._actions = range(0)
        self._observation: Any = None
        self._reward = 0.0
        self._steps = 0
        self._has_stepped = False
        # Why the episode has ended, and whether the agent has been shown its last reward since.
        self._outcome: str | None = None
        self._has_seen_outcome = False

    def reset(self, seed: int, settings: Object) -> None:
        if self._env is None or settings != self._settings:
            self.close()
            self._env = self._make(settings)
            self._settings = settings
        self._observation, _ = self._env.reset(seed=seed)
        self._reward = 0.0
        self._steps = 0
        self._outcome = None
        self._has_seen_outcome = False

    def _make(self, settings: Object) -> Env[Any, Any]:
        import gymnasium

        try:
            env = gymnasium.make(self._name, **settings)
        except (gymnasium.error.Error, ImportError, TypeError) as error:
            sys.exit(f"Gymnasium cannot make {self._name}: {error}")
        if "render_mode" not in settings and "ansi" in env.metadata.get("render_modes", ()):
            env.close()
            env = gymnasium.make(self._name, render_mode="ansi", **settings)
        space = env.action_space
        if not isinstance(space, gymnasium.spaces.Discrete):
            sys.exit(f"The actions of {self._name} must be Discrete, and they are {space}.")
        self._actions = range(int(space.start), int(space.start + space.n))
        return env

    def sense(self) -> Object:
        # A step may change nothing else, and an agent's operator would then never retract.
        senses = {"step": self._steps, "observation": self._observation, "reward": self._reward}
        actions = list(self._actions) if self._outcome is None else []
        return {**_for_link(senses), "action": actions}

    def obey(self, command: Command) -> None:
        if command.name != "act" or self._has_stepped or self._env is None:
            raise CommandError("the only command is one ^act in a turn")
        action = command.choice("action", self._actions)
        if self._outcome is not None:
            return
        self._observation, reward, terminated, truncated, _ = self._env.step(action)
        self._steps += 1
        self._has_stepped = True
        self._reward = float(reward)
        self.score += self._reward
        if terminated or truncated:
            self._outcome = "terminated" if terminated else "truncated"

    def tick(self) -> None:
        self._has_stepped = False
        # An agent can learn from the last reward only if it gets a decision in which to see it.
        if self._has_seen_outcome:
            self.end = self._outcome
        self._has_seen_outcome = self._outcome is not None

    def draw(self) -> str | None:
        if self._env is None or self._env.render_mode != "ansi":
            return None
        frame: Any = self._env.render()
        text = frame.getvalue() if hasattr(frame, "getvalue") else frame
        return _COLOUR.sub("", _HIGHLIGHT.sub("@", text)) if isinstance(text, str) else None

    def close(self) -> None:
        """Closes the environment, if there is one."""
        if self._env is not None:
            self._env.close()


def _hand_over(name: str) -> NoReturn:
    """Leaves the game to the Python that eaters was installed with, since this one cannot play."""
    other = os.environ.pop("EATERS_INSTALLED_PYTHON", None)
    if other is None or other == sys.executable:
        sys.exit(
            f"{sys.executable} has no Gymnasium. Install eaters as WHEEL[gym], or run "
            "`pip install gymnasium`, or name another Python in EATERS_PYTHON."
        )
    incoming, outgoing = _lines.pipes()
    command = [other, "-m", "eaters.gym_world", name]
    sys.exit(subprocess.call(command, stdin=incoming, stdout=outgoing))


def main() -> None:
    """Serves the environment that the command line names."""
    if len(sys.argv) != 2:
        sys.exit("Usage: python3 -m eaters.gym_world NAME")
    if find_spec("gymnasium") is None:
        _hand_over(sys.argv[1])
    world = GymWorld(sys.argv[1])
    world.serve()
    world.close()


if __name__ == "__main__":
    main()

"""A world for a Soar agent."""

from __future__ import annotations

import random
import sys
from abc import ABC, abstractmethod

from . import _lines
from ._lines import Object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterable, TypeVar

    Choice = TypeVar("Choice")

# An agent may send a great many commands, and the reasons must not make the answer too long.
_MAX_REASONS = 20
_REASON_CHARACTERS = 300


class CommandError(Exception):
    """Raise this in `World.obey` to give a command `^status error`. The game goes on.

    The agent's author is shown the message.
    """


class Command:
    """A command that the agent has put on its output link, such as `^go.to garden`.

    An agent may send anything. The methods raise `CommandError` unless an attribute has one value
    of the right kind, so that the agent's mistake does not crash the world.
    """

    def __init__(self, name: str, value: Any) -> None:
        self.name = name
        """The attribute of the output link: `go`."""
        self.value = value
        """All that is under it: `{"to": "garden"}`, or a constant as in `^say hello`."""

    def __repr__(self) -> str:
        return f"Command({self.name!r}, {self.value!r})"

    def choice(self, attribute: str, choices: Iterable[Choice]) -> Choice:
        """The attribute's value, which must be one of `choices`."""
        value = self._get(attribute)
        others = []
        for choice in choices:
            if choice == value:
                return choice
            others.append(choice)
        listed = ", ".join(map(str, others))
        raise CommandError(f"^{attribute} must be one of these: {listed or 'there are none'}")

    def integer(self, attribute: str) -> int:
        """The attribute's value, which must be an integer."""
        value = self._get(attribute)
        if not isinstance(value, int):
            raise CommandError(f"^{attribute} is not an integer")
        return value

    def number(self, attribute: str) -> float:
        """The attribute's value, which must be an integer or a float."""
        value = self._get(attribute)
        if not isinstance(value, (int, float)):
            raise CommandError(f"^{attribute} is not a number")
        return value

    def text(self, attribute: str) -> str:
        """The attribute's value, which must be a string."""
        value = self._get(attribute)
        if not isinstance(value, str):
            raise CommandError(f"^{attribute} is not a string")
        return value

    def _get(self, attribute: str) -> Any:
        return self.value.get(attribute) if isinstance(self.value, dict) else None


class World(ABC):
    """Write `reset`, `sense` and `obey`, and call `serve`.

    Then `eaters run --game "cmd:python3 world.py" agent.soar` puts an agent in it.
    """

    score: float = 0
    """The agent's score so far. Each game starts at 0."""
    end: str | None = None
    """Set this to a word such as `escaped` to end the game."""

    @abstractmethod
    def reset(self, seed: int, settings: Object) -> None:
        """Starts a game, which the same seed must repeat.

        Python's `random` has been given `seed`. Give it to any other source of chance yourself.
        """

    @abstractmethod
    def sense(self) -> Object:
        """Returns the whole input link. A dict is an identifier, and a list is several values."""

    @abstractmethod
    def obey(self, command: Command) -> None:
        """Carries out a command, which then gets `^status complete`, or raises `CommandError`."""

    def tick(self) -> None:  # noqa: B027
        """Lets time pass. It is called once a turn, after the commands, even if there were none."""

    def draw(self) -> str | None:
        """Returns a picture for the lab and for replays, as text or SVG."""
        return None

    def call(self, name: str, argument: str) -> str | None:
        """Returns the result of a rule's `(exec name argument)`, if the world has that function."""
        return None

    def serve(self) -> None:
        """Runs the world until eaters has no more games."""
        usage = f'eaters run --game "cmd:python3 {sys.argv[0]}" AGENT.soar'
        _lines.serve(self._answer, usage)

    def _answer(self, message: Object) -> Object:
        if "commands" in message:
            return self._play_turn(message["commands"])
        if "reset" in message:
            return self._start_game(message["reset"]["seed"], message["reset"]["settings"])
        result = self.call(message["call"], message["argument"])
        return {} if result is None else {"result": str(result)}

    def _start_game(self, seed: int, settings: Object) -> Object:
        self.score = 0
        self.end = None
        random.seed(seed)
        self.reset(seed, settings)
        return self._report()

    def _play_turn(self, commands: list[Object]) -> Object:
        statuses = []
        reasons: list[str | None] = []
        for command in commands:
            for name in command:
                try:
                    if self.end is not None:
                        raise CommandError("the game was over")
                    self.obey(Command(name, command[name]))
                    statuses.append("complete")
                    reasons.append(None)
                except CommandError as error:
                    statuses.append("error")
                    reasons.append(str(error)[:_REASON_CHARACTERS])
        if self.end is None:
            self.tick()
        answer = self._report()
        answer["status"] = statuses
        if "error" in statuses:
            answer["reasons"] = reasons[: statuses.index("error") + _MAX_REASONS]
        return answer

    def _report(self) -> Object:
        senses = self.sense()
        if not isinstance(senses, dict):
            raise TypeError(f"sense() must return a dict, not {senses!r}")
        answer = {"input": senses, "score": self.score}
        picture = self.draw()
        if picture is not None:
            answer["picture"] = picture
        if self.end is not None:
            answer["end"] = self.end
        return answer

"""A player of Eaters or TankSoar."""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod

from . import _lines
from ._lines import Object


class Player(ABC):
    """Write `act`, and call `serve`. Then `eaters run "cmd:python3 player.py"` plays it."""

    turn: int = 0
    """The turns that have been played in this game."""

    def start(self) -> None:  # noqa: B027
        """Prepares for a game. With `--keep-agent`, one player plays many."""

    @abstractmethod
    def act(self, senses: Object) -> Object | None:
        """Given the input link, returns this turn's commands, or nothing to wait.

        For example: `{"move": {"direction": "north"}}`.
        """

    def finish(self, senses: Object, end: str) -> None:  # noqa: B027
        """Sees the input link after the last turn, and why the game ended."""

    def serve(self) -> None:
        """Plays until eaters has no more games."""
        _lines.serve(self._answer, f'eaters run "cmd:python3 {sys.argv[0]}"')

    def _answer(self, message: Object) -> Object | None:
        self.turn = message["turn"]
        if "end" in message:
            self.finish(message["input"], message["end"])
            return None
        if self.turn == 0:
            self.start()
        commands = self.act(message["input"])
        return {} if commands is None else commands

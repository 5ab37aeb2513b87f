"""Worlds and players in Python for the eaters program, and Eaters for Gymnasium.

Subclass `World` to give a Soar agent an environment, or `Player` to play Eaters or TankSoar.
With Gymnasium installed, `gymnasium.make("eaters:Eaters-v0")` is Eaters as an environment.
"""

from . import _lines, _registration
from ._lines import Object
from .player import Player
from .world import Command, CommandError, World

__all__ = ["Command", "CommandError", "Object", "Player", "World"]

_lines.reserve_if_piped()
_registration.register_with_gymnasium()

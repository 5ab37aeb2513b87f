"""The lines of JSON that pass between this process and the eaters program that started it."""

from __future__ import annotations

import io
import json
import math
import os
import sys
from functools import lru_cache
from typing import Any, BinaryIO, Dict, Iterator

Object = Dict[str, Any]
"""A JSON object. On a link it stands for an identifier, and a list in it for several values."""


@lru_cache(maxsize=None)
def pipes() -> tuple[BinaryIO, BinaryIO]:
    """Takes standard input and output for the protocol, and returns them.

    Whatever else is printed from now on goes to standard error, even if a C library or a child
    process prints it. The pipes are binary, so the system's encoding and line ends do not matter.
    """
    incoming = os.fdopen(os.dup(0), "rb")
    outgoing = os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    for stream in (sys.stdout, sys.stderr):
        # This also flushes what was printed earlier and is still in the buffer.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)
    if sys.excepthook is sys.__excepthook__:
        sys.excepthook = _show_traceback
    return incoming, outgoing


def _show_traceback(kind: type[BaseException], error: BaseException, _: object) -> None:
    # A program that works should not spend its time on this import.
    from . import _tracebacks

    _tracebacks.show(error)


def reserve_if_piped() -> None:
    """Takes the pipes at once if eaters started this process, before anything can print."""
    # The variable is removed because it is not true of this process's own children.
    if os.environ.pop("EATERS_PIPED", None):
        pipes()


def messages(usage: str) -> Iterator[Object]:
    """Yields each message until eaters has no more. `usage` is for a person who ran the file."""
    incoming, _ = pipes()
    if incoming.isatty():
        sys.exit(f"This program talks to eaters. Start it with: {usage}")
    # This takes half as long as `json.loads`, which also searches for white space.
    decode = json.JSONDecoder().raw_decode
    for line in incoming:
        yield decode(line.decode())[0]


def _plain(value: Any) -> Any:
    """Turns numpy's numbers and arrays, and sets, into what JSON has."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, (set, frozenset)):
        # The order of a set changes from run to run, and a seed must repeat its game.
        return sorted(value, key=repr)
    raise TypeError(f"a link cannot hold {value!r}: use strings, numbers, dicts and lists")


_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False, default=_plain).encode


def _require_finite(value: Any, path: tuple[str, ...], holders: tuple[int, ...]) -> None:
    """Raises an error that names the keys which lead to a NaN or an infinity, if there is one."""
    if id(value) in holders:
        return
    holders = (*holders, id(value))
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        for key, item in value.items():
            _require_finite(item, (*path, str(key)), holders)
    elif isinstance(value, (list, tuple, set, frozenset)):
        for item in value:
            _require_finite(item, path, holders)
    elif isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"`{'.'.join(path)}` is {value}, and a number must be finite") from None


def send(answer: Object) -> None:
    """Sends one answer."""
    _, outgoing = pipes()
    try:
        line = _encode(answer)
    except ValueError:
        _require_finite(answer, (), ())
        raise
    outgoing.write(line.encode() + b"\n")
    outgoing.flush()

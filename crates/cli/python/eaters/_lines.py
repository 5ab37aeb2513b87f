"""The lines of JSON that pass between this process and the eaters program that started it."""

from __future__ import annotations

import io
import json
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
    return incoming, outgoing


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


def send(answer: Object) -> None:
    """Sends one answer."""
    _, outgoing = pipes()
    outgoing.write(_encode(answer).encode() + b"\n")
    outgoing.flush()

"""The lines of JSON that pass between this process and the eaters program that started it."""

from __future__ import annotations

import io
import math
import os
import sys

# Importing `typing`, `functools` and `json` would take as long as some hundreds of turns.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO, Callable, Dict, Sequence

    Object = Dict[str, Any]
    """A JSON object. On a link it stands for an identifier, and a list in it for several values."""
else:
    Object = dict

_pipes: tuple[BinaryIO, BinaryIO] | None = None


def pipes() -> tuple[BinaryIO, BinaryIO]:
    """Takes standard input and output for the protocol, and returns them.

    Whatever else is printed from now on goes to standard error, even if a C library or a child
    process prints it. The pipes are binary, so the system's encoding and line ends do not matter.
    """
    global _pipes
    if _pipes is not None:
        return _pipes
    _pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    for stream in (sys.stdout, sys.stderr):
        # This also flushes what was printed earlier and is still in the buffer.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)
    if sys.excepthook is sys.__excepthook__:
        sys.excepthook = _show_traceback
    return _pipes


def _show_traceback(kind: type[BaseException], error: BaseException, _: object) -> None:
    # A program that works should not spend its time on this import.
    from . import _tracebacks

    _tracebacks.show(error)


def reserve_if_piped() -> None:
    """Takes the pipes at once if eaters started this process, before anything can print."""
    # The variable is removed because it is not true of this process's own children.
    if os.environ.pop("EATERS_PIPED", None):
        pipes()


def _plain(value: Any) -> Any:
    """Turns numpy's numbers and arrays, and sets, into what JSON has."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, (set, frozenset)):
        # The order of a set changes from run to run, and a seed must repeat its game.
        return sorted(value, key=repr)
    raise TypeError(f"a link cannot hold {value!r}: use strings, numbers, dicts and lists")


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


def _encode_or_explain(answer: Object) -> str:
    """Encodes with all of the `json` module's checks, whose errors say what is wrong."""
    import json

    try:
        return json.dumps(answer, separators=(",", ":"), allow_nan=False, default=_plain)
    except ValueError:
        _require_finite(answer, (), ())
        raise


class _Reading:
    """How the `json` module's scanner is told to read plain values."""

    strict = True
    object_hook = object_pairs_hook = None
    parse_int = int
    parse_float = parse_constant = float


def _codec() -> tuple[Callable[[str, int], tuple[Any, int]], Callable[[Any, int], Sequence[str]]]:
    """A function that reads JSON from an index, and one that writes it in pieces, with no indent.

    They are the `json` module's own. Through its front door, each message would take twice as long.
    """
    try:
        import _json

        make_scanner: Any = _json.make_scanner
        make_encoder: Any = _json.make_encoder
        quote = _json.encode_basestring_ascii
        encode = make_encoder(None, _plain, quote, None, ":", ",", False, False, False)
        return make_scanner(_Reading), encode
    except (ImportError, AttributeError, TypeError):
        # Only CPython has them.
        import json

        return json.JSONDecoder().raw_decode, lambda answer, _: [_encode_or_explain(answer)]


def serve(answer_to: Callable[[Object], Object | None], usage: str) -> None:
    """Answers each message that needs it, until eaters has no more.

    `usage` is for a person who ran the file.
    """
    incoming, outgoing = pipes()
    if incoming.isatty():
        sys.exit(f"This program talks to eaters. Start it with: {usage}")
    decode, encode = _codec()
    for line in incoming:
        answer = answer_to(decode(line.decode(), 0)[0])
        if answer is None:
            continue
        try:
            text = "".join(encode(answer, 0))
        except (ValueError, RecursionError):
            text = ""
        unsent = f"{text or _encode_or_explain(answer)}\n".encode()
        while unsent:
            unsent = unsent[outgoing.write(unsent) :]

"""Tracebacks that are short enough for eaters to show whole, and that have the user's own lines."""

from __future__ import annotations

import os
import sys
import sysconfig
import traceback

_USER_FRAMES = 5
_LIBRARY_FRAMES = 2


def show(error: BaseException) -> None:
    """Prints an exception that nothing has caught, after the one that led to it."""
    cause = error.__cause__ if error.__suppress_context__ else error.__context__
    if cause is not None:
        sys.stderr.writelines([*_lines_of(cause), "That led to:\n"])
    sys.stderr.writelines(_lines_of(error))


def _lines_of(error: BaseException) -> list[str]:
    package = os.path.dirname(__file__)
    frames = traceback.extract_tb(error.__traceback__)
    others = [frame for frame in frames if os.path.dirname(frame.filename) != package]
    folders = [sysconfig.get_path(name) + os.sep for name in ("stdlib", "purelib", "platlib")]
    libraries = ("<frozen", *folders)
    own = [index for index, frame in enumerate(others) if not frame.filename.startswith(libraries)]
    kept = {*own[-_USER_FRAMES:], *range(len(others))[-_LIBRARY_FRAMES:]}

    lines = ["Traceback (most recent call last):\n"]
    for index, frame in enumerate(others):
        if index in kept:
            lines.append(f'  File "{frame.filename}", line {frame.lineno}, in {frame.name}\n')
            if frame.line:
                lines.append(f"    {frame.line}\n")
        elif index + 1 in kept:
            lines.append("  ...\n")
    return lines + traceback.format_exception_only(type(error), error)

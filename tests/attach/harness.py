"""A real host and a real lab, on a network and in a home folder of their own. Linux only."""

import atexit
import fcntl
import json
import os
import socket
import struct
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

HERE = Path(__file__).resolve().parent
PORT = 12121
PATIENCE = int(os.environ.get("EATERS_PATIENCE", "60000")) / 1000
SET_INTERFACE_FLAGS = 0x8914

Value = TypeVar("Value")


def isolate() -> None:
    """Starts this script again in a network namespace, which needs no privileges."""
    if "EATERS_ISOLATED" not in os.environ:
        os.environ["EATERS_ISOLATED"] = "yes"
        os.execvp("unshare", ["unshare", "-rn", sys.executable, "-B", *sys.argv])
    fcntl.ioctl(socket.socket(), SET_INTERFACE_FLAGS, struct.pack("16sh22x", b"lo", 1))
    os.environ["EATERS_BIN"] = str(
        Path(os.environ.get("EATERS_BIN", "target/release/eaters")).resolve()
    )
    # Soar's library is under the real home, and a host makes its socket file in the new one.
    os.environ.setdefault("XDG_CACHE_HOME", str(Path.home() / ".cache"))
    folder = tempfile.TemporaryDirectory(prefix="attach-", dir="/tmp")
    atexit.register(folder.cleanup)
    os.environ["HOME"] = folder.name
    os.chdir(folder.name)


def eventually(find: Callable[[], Value]) -> Value:
    """Waits until a function gives something true."""
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


class Process:
    def __init__(self, *words: str, **variables: str) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            words, stdin=pipe, stdout=pipe, text=True, env=os.environ | variables
        )
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        atexit.register(self.kill)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


class Host(Process):
    """See host.py."""

    def __init__(self, thread: str) -> None:
        super().__init__(sys.executable, str(HERE / "host.py"), str(PORT), thread)
        self.ask("True")

    def start(self, expression: str) -> None:
        print(expression, file=self.input, flush=True)

    def result(self) -> Any:
        return json.loads(next(line for line in self.output if line.startswith("= "))[2:])

    def ask(self, expression: str) -> Any:
        self.start(expression)
        return self.result()

    def command(self, line: str) -> str:
        return str(self.ask(f"command({line!r})"))


class Refused(Exception):
    pass


class Lab(Process):
    """A lab, spoken to as its page does."""

    def __init__(self, *flags: str, tcp: bool = False) -> None:
        # In another home, it does not find the host's socket file.
        home = {"HOME": str(Path("elsewhere").resolve())} if tcp else {}
        super().__init__(
            os.environ["EATERS_BIN"], "lab", "--no-open", *(flags or ["--attach"]), **home
        )
        self.url = self.output.readline().strip()
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self.page = self.open_page()

    def call(self, call: str, **details: object) -> Any:
        body = json.dumps({"call": call, **details}).encode()
        request = urllib.request.Request(
            self.url + "call", body, {"Content-Type": "application/json"}
        )
        try:
            return json.load(self.opener.open(request, timeout=PATIENCE))
        except urllib.error.HTTPError as error:
            raise Refused(error.read().decode()) from None

    def refusal(self, call: str, **details: object) -> str:
        try:
            self.call(call, **details)
        except Refused as refusal:
            return str(refusal)
        raise AssertionError(f"{call} was not refused")

    def open_page(self) -> Any:
        """Listens for changes, which is how the lab knows that a page is open."""
        return self.opener.open(self.url + "changes")

    def agents(self) -> dict[str, Any]:
        return {agent["name"]: agent for agent in self.call("view")["conditions"]}

    def attached(self) -> "Lab":
        eventually(lambda: self.agents() and not self.trouble())
        return self

    def trouble(self) -> str:
        return self.call("view")["host"]["trouble"] or ""

    def await_runner(self, runner: str) -> None:
        eventually(lambda: self.call("view")["host"]["runner"] == runner)

    def decisions(self, name: str = "walker") -> int:
        return int(self.agents()[name]["decisions"])

    def look(self, pane: str, name: str = "walker", **query: object) -> Any:
        return self.call("look", name=name, at={"pane": pane, **query})

    def execute(self, line: str, name: str = "walker") -> None:
        self.call("execute", name=name, line=line)

    def await_trace(self, text: str, name: str = "walker") -> None:
        eventually(lambda: self.call("trace", name=name, search=text, lines=1)["passages"])

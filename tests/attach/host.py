"""A program that hosts Soar. It evaluates each line of its input, and prints the value as JSON.

Arguments: the port, and where the kernel runs. That is `own` for a thread of its own, `caller` for
this one, and `deaf` for this one with no calls of CheckForIncomingCommands.
"""

import json
import os
import select
import sys
import time
from pathlib import Path

import soar_sml as sml

port, thread = int(sys.argv[1]), sys.argv[2]
routes = Path("/proc/net/route").read_text().splitlines()[1:]
assert not routes, "Soar listens on every interface, so run this under `unshare -rn`."

if thread == "own":
    kernel = sml.Kernel.CreateKernelInNewThread(port)
else:
    kernel = sml.Kernel.CreateKernelInCurrentThread(True, port)
kernel.SetAutoCommit(False)
agent = kernel.CreateAgent("walker")
clock = agent.GetInputLink().CreateIntWME("clock", 0)
agent.Commit()
steps: list[str] = []
runs: list[str] = []


def update(*_: object) -> None:
    for index in range(agent.GetNumberCommands()):
        if agent.GetCommand(index).GetParameterValue("way"):
            steps.append(agent.GetCommand(index).GetParameterValue("way"))
    agent.ClearOutputLinkChanges()
    clock.Update(clock.GetValue() + 1)
    agent.Commit()


def command(line: str) -> str:
    return str(agent.ExecuteCommandLine(line))


def note_runs() -> None:
    """Keeps `runs` up to date. To ask a kernel about another client's run can deadlock Python."""
    for event, word in (sml.smlEVENT_SYSTEM_START, "began"), (sml.smlEVENT_SYSTEM_STOP, "ended"):
        kernel.RegisterForSystemEvent(event, lambda _, note, __: runs.append(note), word)


def one_by_one(decisions: int, pause: float = 0) -> int:
    """Runs as most robots and simulators do: a decision at a time, from a loop of their own."""
    for _ in range(decisions):
        agent.RunSelf(1)
        if pause:
            time.sleep(pause)
    return int(agent.GetDecisionCycleCounter())


def seconds(run: object, *arguments: object) -> float:
    assert callable(run)
    start = time.perf_counter()
    run(*arguments)
    return time.perf_counter() - start


kernel.AddRhsFunction("shout", lambda _event, _data, _agent, _name, word: word.upper(), None)
updates = kernel.RegisterForUpdateEvent(sml.smlEVENT_AFTER_ALL_OUTPUT_PHASES, update, None)
agent.LoadProductions(str(Path(__file__).with_name("walker.soar")))
command("decide srand 7")

while True:
    while thread == "caller" and not select.select([sys.stdin], [], [], 0.002)[0]:
        kernel.CheckForIncomingCommands()
    line = sys.stdin.readline()
    if not line:
        os._exit(0)
    print("\n=", json.dumps(eval(line), default=str), flush=True)

"""The time that an attached lab adds to a decision of its host, with the trace on. Linux only.

Usage: python benches/attach.py [DECISIONS], with a Python that has soar-sml.
EATERS_BIN names the program [default: target/release/eaters].
"""

import statistics
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests/attach"))
from harness import Host, Lab, isolate  # noqa: E402

ROUNDS = 5
COUNTER = """
    excise --all
    sp {start (state <s> ^superstate nil -^count) --> (<s> ^operator.name start)}
    sp {apply*start (state <s> ^operator.name start) --> (<s> ^count 1)}
    sp {count (state <s> ^count <n>) --> (<s> ^operator <o>) (<o> ^name count ^from <n>)}
    sp {apply*count (state <s> ^operator.from <n>) --> (<s> ^count <n> - ^count (+ <n> 1))}
"""


def measure(thread: str, has_links: bool, run: str, is_tcp: bool) -> tuple[float, float]:
    """The median milliseconds of a decision, in the host alone and with a lab attached."""
    host = Host(thread)
    if not has_links:
        host.ask("kernel.UnregisterForUpdateEvent(updates)")
        host.command(COUNTER)
    host.command("trace 1")
    timed = f"1000 * seconds({run}, {decisions}) / {decisions}"
    alone, attached = [], []
    # The two take turns, so that whatever else slows the machine slows them alike.
    for _ in range(ROUNDS):
        alone.append(host.ask(timed))
        lab = Lab(tcp=is_tcp).attached()
        attached.append(host.ask(timed))
        lab.await_trace(f"{host.ask('agent.GetDecisionCycleCounter()')}:")
        lab.kill()
    host.kill()
    return statistics.median(alone), statistics.median(attached)


isolate()
decisions = int(sys.argv[1]) if sys.argv[1:] else 10_000
print(f"{'Host':60}  alone ms  attached ms  added ms")
for name, *how in [
    ("A counter, with the kernel in its own thread", "own", False, "agent.RunSelf", False),
    (
        "Input and output in each decision, in the caller's thread",
        "caller",
        True,
        "agent.RunSelf",
        False,
    ),
    ("The same, with a run for each decision", "caller", True, "one_by_one", False),
    ("The counter, over TCP", "own", False, "agent.RunSelf", True),
]:
    before, after = measure(*how)
    print(f"{name:60}{before:10.3f}{after:13.3f}{after - before:10.3f}", flush=True)

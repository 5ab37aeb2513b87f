"""What tests/cli/attach.rs checks. Arguments: a function's name, and then its arguments."""

import os
import re
import socket
import struct
import sys
from pathlib import Path

import soar_sml as sml
from harness import HERE, PORT, Host, Lab, Process, eventually, isolate

SETTINGS = "alias; print --full --all; soar; trace; output; decide; production break"


def look_at_everything(lab: Lab) -> None:
    tree = lab.look("memory", root="I2", open=[])
    [clock] = tree["rows"]
    assert (
        "It is input"
        in lab.look("memory", root="I2", open=[], why=clock["timetag"])["why"]["reason"]
    )
    assert len(lab.look("operators")["proposals"]) == 2
    assert lab.look("matches", rule="propose*step")["complete"] == 1
    assert len(lab.look("rules", only="all", search="", rule="apply*step")["rows"]) == 3


def same_decisions(thread: str, transport: str) -> None:
    run = "(agent.RunSelf(40), one_by_one(40), steps)[2]"
    alone = Host(thread)
    expected, settings = alone.ask(run), alone.command(SETTINGS).split()
    assert len(expected) > 70 and set(expected) == {"LEFT", "RIGHT"}
    alone.kill()

    for is_debugged in False, True:
        host = Host(thread)
        lab = Lab(tcp=transport == "tcp").attached()
        stops = [{"condition": f"(state <s> ^io.input-link.clock {time})"} for time in (20, 60)]
        for stop in [*stops, {"impasse": ""}, {"rule": "none"}] if is_debugged else []:
            lab.call("break", name="walker", at=stop, on=True)
        host.start(run)
        for stop in stops if is_debugged else []:
            eventually(lambda: stop["condition"] in (lab.call("view")["hit"] or ""))
            look_at_everything(lab)
            before = lab.decisions()
            lab.call("step")
            eventually(lambda: lab.decisions() == before + 1)
            lab.await_trace(f" {before + 1}: ")
            lab.call("run")
        assert host.result() == expected
        lab.await_trace("80:")
        lab.kill()
        assert host.command(SETTINGS).split() == settings
        host.kill()


def own_runs(thread: str) -> None:
    host = Host(thread)
    lab = Lab().attached()
    for decisions in 1, 2, 3:
        lab.call("step")
        assert lab.decisions() == decisions
    assert host.ask("len(steps)") == 2
    latest, earlier, *_ = lab.call("links", name="walker")
    assert latest == {
        "first": 3,
        "last": 3,
        "input": [{"kind": "added", "what": "^clock 2"}],
        "output": [],
    }
    way = {"kind": "added", "what": f"^step.way {host.ask('steps[1]')}"}
    assert earlier["last"] == 2 and way in earlier["output"], earlier

    lab.call("break", name="walker", at={"rule": "tidy*step"}, on=True)
    lab.call("run")
    eventually(lambda: "the rule tidy*step fired" in (lab.call("view")["hit"] or ""))
    assert lab.decisions() == 3
    lab.call("break", name="walker", at={"rule": "tidy*step"}, on=False)
    lab.execute("run 4; step")
    lab.execute("run --self")
    lab.await_trace("Give this run a count")
    assert lab.decisions() == 7
    assert "cannot be done" in lab.refusal("go-back", gameId=0, turn=1)

    lab.call("run")
    lab.await_runner("lab")
    eventually(lambda: lab.decisions() > 50)
    lab.call("stop")
    lab.await_runner("nobody")
    assert lab.decisions() == host.ask("agent.GetDecisionCycleCounter()")

    # The host gets its kernel back from a lab that dies in the middle of Run.
    host.ask("note_runs()")
    for _ in range(10):
        before = lab.decisions()
        lab.call("run")
        eventually(lambda: lab.decisions() > before)
        lab.kill()
        eventually(lambda: host.ask("runs[-1:]") == ["ended"])
        lab = Lab().attached()


def hosts_runs(thread: str) -> None:
    host = Host(thread)
    lab = Lab().attached()
    host.start("kernel.RunAllAgentsForever()")
    lab.await_runner("host")
    lab.execute("echo while it runs")
    lab.call("stop")
    lab.await_runner("paused-host")
    before = lab.decisions()
    lab.await_trace(f"{before}: ")
    look_at_everything(lab)
    for line in "init-soar", "run 5", "excise --all":
        lab.execute(line)
        lab.await_trace(f"`{line}` has to wait")
    assert lab.decisions() == before
    lab.call("run")
    eventually(lambda: lab.decisions() > before + 10)
    lab.call("end-run")
    host.result()
    lab.await_runner("nobody")

    # A host that has been paused runs on when the last page closes, and when the lab dies.
    lab.call("break", name="walker", at={"operator": ""}, on=True)
    for leave in "page", "lab":
        goal = host.ask("agent.GetDecisionCycleCounter()") + 50
        host.start("one_by_one(50)")
        lab.await_runner("paused-host")
        assert lab.decisions() == goal - 49
        if leave == "page":
            lab.page.close()
        else:
            lab.kill()
        assert host.result() == goal
        if leave == "page":
            lab.page = lab.open_page()
            lab.execute("echo The breakpoint is in force again.")


def agents_come_and_go(thread: str) -> None:
    lab = Lab()
    eventually(lambda: f"Nothing listens on port {PORT}" in lab.trouble())
    host = Host(thread)
    lab.attached()
    host.ask("(other := kernel.CreateAgent('<other> & \"co\"')).ExecuteCommandLine('run --self 4')")
    other = '<other> & "co"'
    lab.await_trace("state no-change", name=other)
    findings = eventually(lambda: lab.agents().get(other, {}).get("findings"))
    assert "no-change" in findings[0]["message"], findings
    host.ask("kernel.DestroyAgent(other)")
    eventually(lambda: list(lab.agents()) == ["walker"])
    lab.await_trace("destroyed this agent", name=other)

    host.ask("one_by_one(3), agent.InitSoar(), one_by_one(2)")
    eventually(lambda: lab.decisions() == 2)
    host.ask("kernel.Shutdown()")
    eventually(lambda: "has ended" in lab.trouble())
    assert "has ended" in lab.refusal("step")
    lab.await_trace("3:")


def reloading() -> None:
    host = Host("own")
    lab = Lab().attached()
    assert not lab.call("view")["settings"]["reloadOnSave"]
    extra = Path("extra.soar")
    extra.write_text("sp {first (state <s> ^never) --> (write one)}")
    lab.call("break", name="walker", at={"operator": ""}, on=True)
    host.start("(one_by_one(30), steps)[1]")
    lab.await_runner("paused-host")
    lab.execute("source extra.soar")
    extra.write_text("sp {second (state <s> ^never) --> (write two)")
    assert "extra.soar:1" in eventually(lambda: lab.agents()["walker"]["loadError"])
    extra.write_text("sp {second (state <s> ^never) --> (write two)}")
    lab.await_trace("Excised 1 rule")
    assert sorted(lab.look("breakpoints")) == ["apply*step", "propose*step", "second", "tidy*step"]
    assert list(lab.agents()) == ["walker"]
    lab.kill()
    steps = host.result()
    assert host.ask("kernel.GetNumberAgents()") == 1
    host.kill()
    assert Host("own").ask("(one_by_one(30), steps)[1]") == steps


def output_settings() -> None:
    host = Host("caller")
    host.command("trace 0; output enabled off")
    lab = Lab().attached()
    assert "output enabled on" in lab.refusal("look", name="walker", at={"pane": "operators"})
    lab.execute("output enabled on")
    lab.call("step")
    look_at_everything(lab)
    lab.kill()

    host.command("output console on")
    lab = Lab().attached()
    assert (
        "output console on" in eventually(lambda: lab.agents()["walker"]["findings"])[0]["message"]
    )
    host.start("one_by_one(3)")
    assert host.output.readline() + host.output.readline() == "\n= 4\n"


def deaf_host() -> None:
    host = Host("deaf")
    lab = Lab()
    eventually(lambda: "must call CheckForIncomingCommands" in lab.trouble())
    assert "does not answer" in lab.refusal("step")
    # Its runs serve clients, so it can still be debugged.
    host.start("kernel.RunAllAgentsForever()")
    lab.attached().await_runner("host")
    lab.call("stop")
    lab.await_runner("paused-host")
    look_at_everything(lab)
    lab.call("end-run")
    decisions = host.ask("agent.GetDecisionCycleCounter()") if host.result() else 0
    eventually(lambda: "is not answering" in lab.trouble())
    assert host.ask("one_by_one(2)") == decisions + 2


def strangers() -> None:
    def frame(xml: bytes) -> bytes:
        return struct.pack(">I", len(xml)) + xml

    for reply, complaint in [
        (b"HTTP/1.1 400 Bad Request\r\n\r\n", "something other than SML"),
        (b"", "closed the connection"),
        (frame(b"<sml><result></sml>"), "malformed"),
        (frame(b"<sml>" + b"<a>" * 100_000), "malformed"),
        (b"\x7f\xff\xff\xff<sml>", "2147483647 bytes, and the limit is 64 MiB"),
    ]:
        with socket.create_server(("127.0.0.1", PORT)) as server:
            lab = Lab()
            with server.accept()[0] as connection:
                connection.recv(1000)
                connection.sendall(reply)
            assert complaint in eventually(lambda: "is not Soar" in lab.trouble() and lab.trouble())
            lab.kill()


def manuals_host() -> None:
    [code] = re.findall(
        r"```python\n(.*?)```", (HERE / "../../docs/attach.md").read_text(), re.DOTALL
    )
    assert len(code.splitlines()) == 10
    Path("host.py").write_text(code)
    # The host has a network of its own, so the lab can reach it only through Soar's socket file.
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    Process("sh", "-c", "exec unshare -rn python host.py", PATH=path)
    lab = Lab().attached()
    lab.await_runner("host")
    lab.call("break", name="robot", at={"operator": "greet"}, on=True)
    lab.await_runner("paused-host")
    eventually(lambda: any(changes["output"] for changes in lab.call("links", name="robot")))


def input_of_a_client() -> None:
    def connect(lab: Lab) -> tuple[sml.Kernel, sml.Agent]:
        eventually(lab.agents)
        kernel = sml.Kernel.CreateRemoteConnection(
            True, "127.0.0.1", lab.call("view")["debugger"][0]
        )
        kernel.SetAutoCommit(False)
        return kernel, kernel.GetAgentByIndex(0)

    Path("a.soar").write_text(
        "soar wait-snc on\n"
        "sp {go (state <s> ^io <io>) (<io> ^input-link.box.x 7 ^output-link <out>)\n"
        "--> (<out> ^go.far yes)}"
    )
    lab = Lab("--game", "none", "a.soar", "--debugger", "0")
    kernel, agent = connect(lab)
    box = agent.GetInputLink().CreateIdWME("box")
    x = box.CreateIntWME("x", 7)
    box.CreateFloatWME("y", 0.5)
    box.CreateSharedIdWME("self", box)
    for number in range(300):
        box.CreateStringWME(f"item-{number}", "<&>")
    agent.GetOutputLink()
    agent.Commit()
    agent.RunSelf(2)
    link = agent.ExecuteCommandLine("print --depth 2 i2")
    assert all(part in link for part in ("^x 7", "^y 0.5", "^self B1", "^item-299 |<&>|")), link
    assert agent.ConvertIdentifier(box.GetValueAsString()) == "B1"

    agent.GetOutputLink().FindByAttribute("go", 0).ConvertToIdentifier().AddStatusComplete()
    agent.Commit()
    agent.RunSelf(1)
    assert "^status complete" in agent.ExecuteCommandLine("print --depth 2 i3")
    x.Update(8)
    agent.Commit()
    agent.InitSoar()
    agent.RunSelf(1)
    assert "^x 8" in agent.ExecuteCommandLine("print --depth 2 i2")
    box.DestroyWME()
    agent.Commit()
    agent.RunSelf(1)
    assert "^box" not in agent.ExecuteCommandLine("print i2")
    assert not lab.call("view")["notice"]
    kernel.Shutdown()

    lab = Lab("a.soar", "--debugger", "0")
    kernel, agent = connect(lab)
    agent.GetInputLink().CreateIntWME("extra", 7)
    agent.Commit()
    assert "the game writes the input link" in eventually(lambda: lab.call("view")["notice"])
    agent.RunSelf(2)
    assert "^extra" not in agent.ExecuteCommandLine("print i2")
    kernel.Shutdown()


isolate()
globals()[sys.argv[1]](*sys.argv[2:])

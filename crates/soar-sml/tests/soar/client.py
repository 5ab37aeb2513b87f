"""Soar's own SML client, attached to the relay. Arguments: the port, and the scene to play."""

import os
import sys
import time

import soar_sml as sml

kernel = sml.Kernel.CreateRemoteConnection(True, "127.0.0.1", int(sys.argv[1]))
assert not kernel.HadError(), kernel.GetLastErrorDescription()
red = kernel.GetAgent("red")


def at_decision(number, action):
    def handler(event, data, agent, phase):
        if agent.GetDecisionCycleCounter() == number:
            action()

    red.RegisterForRunEvent(sml.smlEVENT_AFTER_DECISION_CYCLE, handler, None)


def drive():
    printed, traces = [], []
    red.RegisterForPrintEvent(sml.smlEVENT_PRINT, lambda e, d, a, text: printed.append(text), None)
    red.RegisterForXMLEvent(sml.smlEVENT_XML_TRACE_OUTPUT, lambda *event: traces.append(1), None)
    red.ExecuteCommandLine("watch 1")
    red.ExecuteCommandLine("step")
    kernel.RunAllAgents(3)
    assert "^turn 3" in red.ExecuteCommandLine("print i2")
    assert "(count)" in "".join(printed) and traces

    reply = sml.ClientAnalyzedXML()
    assert red.ExecuteCommandLineXML("print --internal s1", reply)
    assert 'attr="count"' in reply.GenerateXMLString(True)
    assert "No such command" in red.ExecuteCommandLine("<nonsense>")
    assert not red.GetLastCommandLineResult()

    red.InitSoar()
    at_decision(200, kernel.StopAllAgents)
    kernel.RunAllAgentsForever()
    assert red.GetDecisionCycleCounter() == 200


def watch():
    heard = []
    for event in sml.smlEVENT_AFTER_AGENT_CREATED, sml.smlEVENT_BEFORE_AGENT_DESTROYED:
        kernel.RegisterForAgentEvent(
            event, lambda e, d, agent: heard.append(agent.GetAgentName()), None
        )
    kernel.RegisterForSystemEvent(
        sml.smlEVENT_SYSTEM_STOP, lambda *event: heard.append("stop"), None
    )
    at_decision(10, kernel.StopAllAgents)
    kernel.StopEventThread()
    red.ExecuteCommandLine("sp {ready (state <s> ^never) --> (halt)}")
    while "stop" not in heard:
        kernel.CheckForIncomingEvents()
        time.sleep(0.001)
    assert heard == ["blue", "blue", "stop"], heard
    assert red.GetDecisionCycleCounter() == 10, red.GetDecisionCycleCounter()


def die():
    at_decision(20, lambda: os._exit(0))
    kernel.RunAllAgentsForever()
    sys.exit("the run ended by itself")


{"drive": drive, "watch": watch, "die": die}[sys.argv[2]]()
kernel.Shutdown()
print("done")

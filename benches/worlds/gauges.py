"""One world of gauges, both for eaters and on Soar's own Python bindings.

Usage: gauges.py GAUGES                 serves it to eaters
       gauges.py GAUGES GAMES TURNS     plays gauges.soar in it on the bindings

Each turn a tenth of the gauges drift, and the agent scores the level of the one that is due.
"""

from __future__ import annotations

import os
import random
import sys

from eaters import Command, Object, World

AGENT = os.path.join(os.path.dirname(os.path.abspath(__file__)), "gauges.soar")


class Gauges(World):
    def __init__(self, count: int) -> None:
        self.count = count
        self.names = [f"g{index}" for index in range(count)]

    def reset(self, seed: int, settings: Object) -> None:
        self.random = random.Random(seed).random
        self.levels = dict.fromkeys(self.names, 0)
        self.turn = 0

    def sense(self) -> Object:
        return {"turn": self.turn, "due": self.turn % self.count, "gauges": self.levels}

    def obey(self, command: Command) -> None:
        self.score += self.levels[self.names[command.integer("gauge")]]

    def tick(self) -> None:
        self.turn += 1
        self.drifted = self.names[self.turn % 10 :: 10]
        for name in self.drifted:
            self.levels[name] = int(self.random() * 100)


def play_on_bindings(world: Gauges, games: int, turns: int) -> float:
    """Uses the bindings at their fastest: Soar in this thread, and only what has changed sent."""
    import soar_sml as sml

    kernel = sml.Kernel.CreateKernelInCurrentThread(True, 0)
    kernel.SetAutoCommit(False)
    world.score = 0
    for seed in range(1, games + 1):
        agent = kernel.CreateAgent("agent")
        agent.SetBlinkIfNoChange(False)
        agent.LoadProductions(AGENT)
        for setting in ["trace 0", "soar timers off", "soar stop-phase input"]:
            agent.ExecuteCommandLine(setting)
        world.reset(seed, {})
        play_game(sml, kernel, agent, world, turns)
        kernel.DestroyAgent(agent)
    kernel.Shutdown()
    return world.score


def play_game(sml, kernel, agent, world: Gauges, turns: int) -> None:
    link = agent.GetInputLink()
    turn = link.CreateIntWME("turn", 0)
    due = link.CreateIntWME("due", 0)
    parent = link.CreateIdWME("gauges")
    gauges = {name: parent.CreateIntWME(name, 0) for name in world.names}
    agent.Commit()

    def after_output(*_: object) -> None:
        for number in range(agent.GetNumberCommands()):
            command = agent.GetCommand(number)
            world.score += world.levels[world.names[int(command.GetParameterValue("gauge"))]]
            command.AddStatusComplete()
        world.tick()
        turn.Update(world.turn)
        due.Update(world.turn % world.count)
        for name in world.drifted:
            gauges[name].Update(world.levels[name])
        agent.Commit()

    event = sml.smlEVENT_AFTER_ALL_OUTPUT_PHASES
    handler = kernel.RegisterForUpdateEvent(event, after_output, None)
    kernel.RunAllAgents(turns)
    kernel.UnregisterForUpdateEvent(handler)


if __name__ == "__main__":
    count, *run = map(int, sys.argv[1:])
    if run:
        print(play_on_bindings(Gauges(count), *run))
    else:
        Gauges(count).serve()

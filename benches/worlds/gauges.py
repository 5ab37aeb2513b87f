"""A world of gauges. Each turn a tenth drift, and the agent scores the level of one of them.

Usage: gauges.py GAUGES [object|list|nested]     serves it to eaters, with input of that shape
       gauges.py GAUGES GAMES TURNS STYLE        plays gauges.soar in it on the bindings
"""

import random
import sys

import drivers


class Gauges:
    def __init__(self, count):
        self.count = count
        self.names = [f"g{index}" for index in range(count)]

    def reset(self, seed, settings):
        self.random = random.Random(seed).random
        self.levels = dict.fromkeys(self.names, 0)
        self.turn = 0

    def sense(self):
        return {"turn": self.turn, "due": self.turn % self.count, "gauges": self.levels}

    def obey(self, command):
        self.score += self.levels[self.names[command.integer("gauge")]]

    def tick(self):
        self.turn += 1
        self.drifted = self.names[self.turn % 10 :: 10]
        for name in self.drifted:
            self.levels[name] = int(self.random() * 100)

    def wire(self, agent):
        """Builds the input link on the bindings. A turn then updates only what has drifted."""
        link = agent.GetInputLink()
        turn = link.CreateIntWME("turn", 0)
        due = link.CreateIntWME("due", 0)
        parent = link.CreateIdWME("gauges")
        gauges = {name: parent.CreateIntWME(name, 0) for name in self.names}

        def after_output(*_):
            for number in range(agent.GetNumberCommands()):
                command = agent.GetCommand(number)
                self.score += self.levels[self.names[int(command.GetParameterValue("gauge"))]]
                command.AddStatusComplete()
            self.tick()
            turn.Update(self.turn)
            due.Update(self.turn % self.count)
            for name in self.drifted:
                gauges[name].Update(self.levels[name])
            agent.Commit()

        return after_output


class ListedGauges(Gauges):
    """All the levels are values of one attribute."""

    def sense(self):
        levels = [100 * index + level for index, level in enumerate(self.levels.values())]
        return {**super().sense(), "gauges": levels}


class NestedGauges(Gauges):
    """Each gauge is an object in a list."""

    def sense(self):
        gauges = [{"name": name, "dial": {"level": level}} for name, level in self.levels.items()]
        return {**super().sense(), "gauges": gauges}


if __name__ == "__main__":
    count, *rest = sys.argv[1:]
    if len(rest) == 3:
        games, turns, style = rest
        drivers.play_on_bindings(Gauges(int(count)), "gauges.soar", int(games), int(turns), style)
    else:
        shapes = {"object": Gauges, "list": ListedGauges, "nested": NestedGauges}
        drivers.serve(shapes[rest[0] if rest else "object"], int(count))

"""A robot collects coins on a grid that wraps around. It sees the cells near it, and every item.

Usage: grid.py REACH                    serves it to eaters, seeing so many cells each way
       grid.py REACH GAMES TURNS STYLE  plays grid.soar in it on the bindings
"""

import random
import sys

import drivers

SIZE = 16
STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
ITEMS = 8
ROAMING_ITEMS = 2


class Grid:
    def __init__(self, reach):
        span = range(-reach, reach + 1)
        self.view = [(dx, dy) for dy in span for dx in span]

    def reset(self, seed, settings):
        self.random = random.Random(seed)
        contents = self.random.choices(["empty", "coin", "wall"], [6, 3, 1], k=SIZE * SIZE)
        self.cells = {divmod(index, SIZE): content for index, content in enumerate(contents)}
        self.x = self.y = self.turn = self.coins = 0
        self.cells[0, 0] = "empty"
        self.wind = "east"
        self.items = [{"name": f"item-{index}", "x": index, "y": index} for index in range(ITEMS)]

    def content(self, dx, dy):
        return self.cells[(self.x + dx) % SIZE, (self.y + dy) % SIZE]

    def sense(self):
        return {
            "turn": self.turn,
            "wind": self.wind,
            "robot": {"x": self.x, "y": self.y, "coins": self.coins},
            "cell": [{"dx": dx, "dy": dy, "content": self.content(dx, dy)} for dx, dy in self.view],
            "item": self.items,
        }

    def obey(self, command):
        self.move(command.choice("direction", STEPS))

    def move(self, direction):
        dx, dy = STEPS[direction]
        if self.content(dx, dy) != "wall":
            self.x, self.y = (self.x + dx) % SIZE, (self.y + dy) % SIZE
        if self.cells[self.x, self.y] == "coin":
            self.cells[self.x, self.y] = "empty"
            self.coins += 1
            self.score += 1

    def tick(self):
        self.turn += 1
        self.wind = self.random.choice(list(STEPS))
        place = divmod(self.random.randrange(SIZE * SIZE), SIZE)
        if self.cells[place] == "empty":
            self.cells[place] = "coin"
        for item in self.items[:ROAMING_ITEMS]:
            item["x"] = (item["x"] + 1) % SIZE

    def wire(self, agent):
        """Builds the input link on the bindings. A turn then updates only what can have changed."""
        link = agent.GetInputLink()
        turn = link.CreateIntWME("turn", 0)
        wind = link.CreateStringWME("wind", self.wind)
        robot = link.CreateIdWME("robot")
        x, y, coins = (robot.CreateIntWME(name, 0) for name in ("x", "y", "coins"))
        contents = []
        for dx, dy in self.view:
            cell = link.CreateIdWME("cell")
            cell.CreateIntWME("dx", dx)
            cell.CreateIntWME("dy", dy)
            contents.append((cell.CreateStringWME("content", self.content(dx, dy)), dx, dy))
        columns = []
        for item in self.items:
            parent = link.CreateIdWME("item")
            parent.CreateStringWME("name", item["name"])
            parent.CreateIntWME("y", item["y"])
            columns.append((parent.CreateIntWME("x", item["x"]), item))

        def after_output(*_):
            for number in range(agent.GetNumberCommands()):
                command = agent.GetCommand(number)
                self.move(command.GetParameterValue("direction"))
                command.AddStatusComplete()
            self.tick()
            turn.Update(self.turn)
            wind.Update(self.wind)
            x.Update(self.x)
            y.Update(self.y)
            coins.Update(self.coins)
            for content, dx, dy in contents:
                content.Update(self.content(dx, dy))
            for column, item in columns[:ROAMING_ITEMS]:
                column.Update(item["x"])
            agent.Commit()

        return after_output


if __name__ == "__main__":
    reach, *rest = sys.argv[1:]
    if rest:
        games, turns, style = rest
        drivers.play_on_bindings(Grid(int(reach)), "grid.soar", int(games), int(turns), style)
    else:
        drivers.serve(Grid, int(reach))

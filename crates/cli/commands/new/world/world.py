import random

from eaters import Command, CommandError, Object, World

STEPS = {"left": -1, "right": 1}


class Corridor(World):
    """The agent starts in the middle of a corridor, and must walk to a coin."""

    def reset(self, seed: int, settings: Object) -> None:
        self.cells = range(settings.get("length", 9))
        self.x = len(self.cells) // 2
        self.coin = random.choice([x for x in self.cells if x != self.x])

    def sense(self) -> Object:
        return {"x": self.x, "coin": {"x": self.coin}}

    def obey(self, command: Command) -> None:
        if command.name != "move":
            raise CommandError("the only command is move")
        x = self.x + STEPS[command.choice("direction", STEPS)]
        if x in self.cells:
            self.x = x
        if self.x == self.coin:
            self.score = 1
            self.end = "found"

    def draw(self) -> str:
        return "".join("@" if x == self.x else "$" if x == self.coin else "." for x in self.cells)


if __name__ == "__main__":
    Corridor().serve()

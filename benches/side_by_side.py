"""Measures Python worlds and Eaters-v0 beside what each is compared with. It needs Unix.

Usage: side_by_side.py bindings|input|gymnasium [SCALE]

SCALE multiplies the work. The Python needs soar-sml, gymnasium and minigrid, and EATERS_BIN names
the program, unless that is target/release/eaters.
"""

from __future__ import annotations

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BENCHES = Path(__file__).resolve().parent
WORLDS = BENCHES / "worlds"
PACKAGE = str(BENCHES.parent / "crates/cli/python")
PROGRAM = os.path.abspath(os.environ.get("EATERS_BIN", BENCHES.parent / "target/release/eaters"))
ROUNDS = 3


def at_once(*commands: list[object]) -> list[tuple[float, str]]:
    """Each command's seconds of CPU, with those of its descendants, and its output."""
    running = []
    for command in commands:
        output = tempfile.TemporaryFile("w+")  # noqa: SIM115
        running.append((subprocess.Popen(map(str, command), cwd=WORLDS, stdout=output), output))
    results = []
    for process, output in running:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        if status != 0:
            sys.exit("A command failed.")
        with output:
            output.seek(0)
            results.append((usage.ru_utime + usage.ru_stime, output.read()))
    return results


def on_eaters(world: str, arguments: object, games: int, turns: int) -> list[object]:
    game = ["--game", f"cmd:python3 {world}.py {arguments}", f"{world}.soar"]
    size = ["--games", games, "--turns", turns]
    return [PROGRAM, "run", *game, *size, "--seed", 1, "--jobs", 1, "--json", "--quiet"]


def compare_with_bindings(scale: float) -> None:
    print("world   size  games  turns  style    eaters  bindings  ratio  (seconds of CPU, medians)")
    for world, size, games, turns in [
        ("gauges", 10, 1, 20_000),
        ("gauges", 10, 100, 200),
        ("gauges", 100, 1, 10_000),
        ("grid", 1, 1, 10_000),
        ("grid", 2, 1, 5000),
        ("grid", 2, 25, 200),
        ("grid", 4, 1, 2000),
    ]:
        turns = max(1, round(turns * scale))
        for style in ["default", "fastest"]:
            baseline = [sys.executable, f"{world}.py", size, games, turns, style]
            ours, theirs = cpu_of_same_games(on_eaters(world, size, games, turns), baseline)
            row = f"{world:6} {size:5} {games:6} {turns:6}  {style}"
            print(f"{row} {ours:7.2f} {theirs:9.2f} {ours / theirs:6.2f}", flush=True)


def cpu_of_same_games(eaters: list[object], bindings: list[object]) -> tuple[float, float]:
    rounds = [at_once(eaters, bindings) for _ in range(ROUNDS)]
    (_, results), (_, total) = rounds[0]
    scores = [json.loads(line)["eaters"][0]["score"] for line in results.splitlines()]
    if sum(scores) != float(total):
        sys.exit(f"The two played different games, and scored {sum(scores)} and {total}.")
    ours, theirs = (statistics.median(pair[side][0] for pair in rounds) for side in (0, 1))
    return ours, theirs


def compare_input_sizes(scale: float) -> None:
    print("shape  gauges  turns     CPU  ten times as many  ratio  (seconds, medians)")
    for shape in ["object", "list", "nested"]:
        for gauges, turns in [(100, 3000), (1000, 300)]:
            turns = max(1, round(turns * scale))
            sizes = gauges, 10 * gauges
            commands = [on_eaters("gauges", f"{size} {shape}", 1, turns) for size in sizes]
            rounds = [at_once(*commands) for _ in range(ROUNDS)]
            small, large = (statistics.median(pair[side][0] for pair in rounds) for side in (0, 1))
            row = f"{shape:6} {gauges:6} {turns:6}"
            print(f"{row} {small:7.2f} {large:18.2f} {large / small:6.2f}", flush=True)


def compare_with_minigrid(scale: float) -> None:
    """The environments take turns, so that whatever else slows the machine slows them alike."""
    import gymnasium

    envs = {
        "MiniGrid-Empty-16x16-v0": gymnasium.make("minigrid:MiniGrid-Empty-16x16-v0"),
        "Eaters-v0": gymnasium.make("eaters:Eaters-v0"),
        "Eaters-v0, games of 50 turns": gymnasium.make("eaters:Eaters-v0", turns=50),
        "Eaters-v0 with greedy": gymnasium.make("eaters:Eaters-v0", opponents=["greedy"]),
        "Eaters-v0 with mapper": gymnasium.make("eaters:Eaters-v0", opponents=["mapper"]),
    }
    steps = max(1, round(2000 * scale))
    rates: dict[str, list[float]] = {name: [] for name in envs}
    for seed in range(9):
        for name, env in envs.items():
            actions = random.Random(seed).choices(range(env.action_space.n), k=steps)
            start = time.perf_counter()
            env.reset(seed=seed)
            for action in actions:
                _, _, terminated, truncated, _ = env.step(action)
                if terminated or truncated:
                    env.reset()
            rates[name].append(steps / (time.perf_counter() - start))
    print("Steps a second by the clock, with random actions and resets (medians)")
    for name, env in envs.items():
        print(f"{statistics.median(rates[name]):8.0f}  {name}")
        env.close()


if __name__ == "__main__":
    comparisons = {
        "bindings": compare_with_bindings,
        "input": compare_input_sizes,
        "gymnasium": compare_with_minigrid,
    }
    if len(sys.argv) not in (2, 3) or sys.argv[1] not in comparisons:
        sys.exit(__doc__)
    os.environ.update(EATERS_BIN=PROGRAM, EATERS_PYTHON=sys.executable, PYTHONPATH=PACKAGE)
    sys.path.insert(0, PACKAGE)
    comparisons[sys.argv[1]](float(sys.argv[2]) if len(sys.argv) == 3 else 1)

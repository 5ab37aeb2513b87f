"""Plays a benchmark's world under eaters, or on Soar's own Python bindings.

Each way imports only its own package, since that is part of its cost.
"""

import os


def serve(rules, *arguments):
    from eaters import World

    class Served(rules, World):
        pass

    Served(*arguments).serve()


def play_on_bindings(world, agent_file, games, turns):
    """Uses the bindings at their fastest: Soar in this thread, one run to a game, and no trace."""
    import soar_sml as sml

    kernel = sml.Kernel.CreateKernelInCurrentThread(True, 0)
    kernel.SetAutoCommit(False)
    world.score = 0
    for seed in range(1, games + 1):
        agent = kernel.CreateAgent("agent")
        agent.SetBlinkIfNoChange(False)
        agent.LoadProductions(os.path.join(os.path.dirname(os.path.abspath(__file__)), agent_file))
        for setting in ["trace 0", "soar timers off", "soar stop-phase input"]:
            agent.ExecuteCommandLine(setting)
        world.reset(seed, {})
        after_output = world.wire(agent)
        agent.Commit()
        event = sml.smlEVENT_AFTER_ALL_OUTPUT_PHASES
        handler = kernel.RegisterForUpdateEvent(event, after_output, None)
        kernel.RunAllAgents(turns)
        kernel.UnregisterForUpdateEvent(handler)
        kernel.DestroyAgent(agent)
    kernel.Shutdown()
    print(world.score)

"""Plays a benchmark's world under eaters, or on Soar's own Python bindings.

Each way imports only its own package, since that is part of its cost.
"""

import os

NO_PORT = 0


def serve(rules, *arguments):
    from eaters import World

    class Served(rules, World):
        pass

    Served(*arguments).serve()


def play_on_bindings(world, agent_file, games, turns, style):
    """Plays in one of two styles. In both, a turn updates only what can have changed.

    `default` has Soar in a thread of its own, and a loop that runs one decision at a time.
    `fastest` has Soar in this thread, one run to a game, one commit to a turn, and no trace.
    """
    import soar_sml as sml

    settings = ["soar stop-phase input"]
    if style == "default":
        kernel = sml.Kernel.CreateKernelInNewThread(NO_PORT)
    else:
        kernel = sml.Kernel.CreateKernelInCurrentThread(True, NO_PORT)
        kernel.SetAutoCommit(False)
        settings += ["trace 0", "soar timers off"]
    world.score = 0
    for seed in range(1, games + 1):
        agent = kernel.CreateAgent("agent")
        agent.SetBlinkIfNoChange(False)
        agent.LoadProductions(os.path.join(os.path.dirname(os.path.abspath(__file__)), agent_file))
        for setting in settings:
            agent.ExecuteCommandLine(setting)
        world.reset(seed, {})
        after_output = world.wire(agent)
        agent.Commit()
        if style == "fastest":
            event = sml.smlEVENT_AFTER_ALL_OUTPUT_PHASES
            handler = kernel.RegisterForUpdateEvent(event, after_output, None)
            kernel.RunAllAgents(turns)
            kernel.UnregisterForUpdateEvent(handler)
        else:
            for _ in range(turns):
                agent.RunSelf(1)
                after_output()
        kernel.DestroyAgent(agent)
    kernel.Shutdown()
    print(world.score)

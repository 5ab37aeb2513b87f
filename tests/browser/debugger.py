"""An outside debugger: Soar's own SML client, giving each line of its input to the eater red."""

import sys

import soar_sml as sml

kernel = sml.Kernel.CreateRemoteConnection(True, "127.0.0.1", int(sys.argv[1]))
if kernel.HadError():
    sys.exit(kernel.GetLastErrorDescription())
agent = kernel.GetAgent("red")
for line in sys.stdin:
    print("answer:", repr(agent.ExecuteCommandLine(line.strip())), flush=True)

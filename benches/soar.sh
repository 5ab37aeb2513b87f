#!/usr/bin/env bash
# The CPU time of 100 games of 200 turns, workers included, beside that of another driver of Soar.
#
# Usage: benches/soar.sh AGENT.soar BASELINE...
# BASELINE is a command that plays the same games when it is given the agent's path.
set -euo pipefail

agent=$1
eaters=${EATERS_BIN:-target/release/eaters}
TIMEFORMAT='%U %S'
cpu() { { time "$@" >/dev/null 2>&1; } 2>&1 | awk '{ print $1 + $2 }'; }

echo "eaters  baseline  ratio"
for _ in 1 2 3 4 5; do
    ours=$(cpu "$eaters" run "$agent" --games 100 --turns 200 --jobs 1 --seed 1)
    theirs=$(cpu "${@:2}" "$agent")
    awk -v a="$ours" -v b="$theirs" 'BEGIN { printf "%6.2f  %8.2f  %5.2f\n", a, b, b / a }'
done

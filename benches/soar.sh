#!/usr/bin/env bash
# The CPU time of 100 games of 200 turns, workers included, beside that of another driver of Soar.
# Both run at once on one core, so that whatever else slows that core slows them alike. Linux only.
#
# Usage: benches/soar.sh AGENT.soar BASELINE...
# BASELINE is a command that plays as many games when it is given the agent's path.
set -euo pipefail

agent=$1
ours=("${EATERS_BIN:-target/release/eaters}" run "$agent" --games 100 --turns 200 --jobs 1 --seed 1)
TIMEFORMAT='%U %S'
cpu() { { time taskset -c 0 "$@" >/dev/null 2>&1; } 2>&1 | awk '{ print $1 + $2 }'; }

echo "eaters  baseline  ratio"
for _ in 1 2 3 4 5; do
    # Twice, to keep the baseline company for about as long as it runs.
    paste <({ cpu "${ours[@]}"; cpu "${ours[@]}"; } | paste -s) <(cpu "${@:2}" "$agent") |
        awk '{ mean = ($1 + $2) / 2; printf "%6.2f  %8.2f  %5.2f\n", mean, $3, $3 / mean }'
done

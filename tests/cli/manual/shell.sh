# shellcheck shell=bash disable=SC2016
# The shell in which the manual's commands are typed. Where one needs a cluster, a container or Java,
# a function does what that program would do with the command of ours that it is given.
set -e

eaters() {
    case "$1 ${2-}" in
    "lab "*) open_lab "$@" ;;
    # A busy machine must not put a bot out.
    "pacs play" | "pacs referee") command eaters "$1" "$2" --turn-ms 20000 "${@:3}" ;;
    *) command eaters "$@" ;;
    esac
}

# Succeeds once the lab serves its page, and ends it.
open_lab() {
    local lab=(eaters "$@") log
    [[ $* == *--no-open* ]] || lab+=(--no-open)
    # A fixed port, or Soar's socket file in the home folder, may be another program's.
    if [[ $* == *--port* || $* == *--attach* ]]; then
        lab=(env XDG_CACHE_HOME="${XDG_CACHE_HOME:-$HOME/.cache}" HOME="$PWD" unshare -rn
            sh -c 'PATH=$PATH:/usr/sbin ip link set lo up && exec "$@"' sh "${lab[@]}")
    fi
    log=$(mktemp ./lab.XXXX)
    (exec "${lab[@]}" >"$log") &
    until grep -q 'http://127.0.0.1' "$log"; do
        kill -0 $! 2>/dev/null || { wait $! && return 1; } || return
        sleep 0.02
    done
    kill $!
    wait $! 2>/dev/null || true
}

# Newer versions of GNU parallel refuse a folder that has an accent in its path.
parallel() (
    plain=$(mktemp -d /tmp/parallel.XXXX)
    trap 'rm -rf "$plain"' EXIT
    TMPDIR=$plain PARALLEL_HOME=$plain command parallel "$@"
)

# Runs a job at once, and each task of an array with the variable that Slurm gives it.
sbatch() {
    local first=1 last=1 task
    while [[ $1 != --wrap ]]; do
        case $1 in
        --array=*) IFS=- read -r first last <<<"${1#*=}" ;;
        --parsable | --cpus-per-task=[1-9]* | --dependency=afterany:42) ;;
        *) echo "sbatch: what is $1?" >&2 && return 1 ;;
        esac
        shift
    done
    for ((task = first; task <= last; task++)); do
        SLURM_ARRAY_TASK_ID=$task sh -c "$2" >&2 || return
    done
    echo '42;cluster'
}

# Runs the command of `docker run`, with each volume's own folder in place of its path in the container.
docker() (
    [[ $1 == run ]]
    mkdir container
    while [[ $1 != eaters ]]; do
        case $1 in
        -v) IFS=: read -r outside inside _ <<<"$2" && ln -s "$outside" "container$inside" ;;
        -w) folder=$2 ;;
        esac
        shift
    done
    shift
    words=()
    for word; do
        [[ $word == /* ]] && words+=("$PWD/container$word") || words+=("$word")
    done
    cd "container$folder"
    "${words[@]}"
)

# Plays one game as cg-brutaltester does, which takes anything on standard error for a fault.
java() {
    [[ $2 == cg-brutaltester.jar && $3 == -r ]]
    $4 "${@:5:4}" -d seed=1 >scores 2>faults
    [[ ! -s faults && $(grep -c '^[0-9][0-9]*$' scores) == 2 ]]
}

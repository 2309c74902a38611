# shellcheck shell=bash
# Sourced by ./quickstart, ./run-tests and .ci/run.

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$project/.venv

fail() {
    printf 'error: %s\n' "$1" >&2
    exit 1
}

# Installs Debian packages as root, or through sudo where that can ask for a password or needs none.
install_packages() {
    local as_root=(env)
    command -v apt-get >/dev/null || return 1
    if [ "$(id -u)" != 0 ]; then
        { [ -t 0 ] && command -v sudo || sudo -n true; } >/dev/null 2>&1 || return 1
        as_root=(sudo env)
    fi
    echo "Installing system packages: $*"
    "${as_root[@]}" apt-get update -qq || true # one stale source need not stop the install
    "${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >/dev/null
}

find_python() {
    local candidate
    for candidate in ${PYTHON:+"$PYTHON"} python3.11 python3 python; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info[:2] != (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    fail "OmniFlow needs Python 3.11, the one that Blender's wheel is built for. Install it, or set PYTHON to its path."
}

# set_up [EXTRA]: makes .venv with the pinned versions. It does nothing while they are unchanged.
set_up() {
    local extra=${1:-} python missing wanted stamp
    stamp=$venv/installed-${extra:-base}
    wanted=$({ echo "$project" && cat "$project/pyproject.toml" "$project/constraints.txt"; } | cksum)
    [ -x "$venv/bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && return

    python=$(PATH=$venv/bin:$PATH && command -v "$(find_python)")
    missing=$("$python" -P "$project/omniflow/system_libraries.py")
    # shellcheck disable=SC2086
    [ -z "$missing" ] || install_packages $missing ||
        fail "Blender needs system libraries that are missing. On Debian or Ubuntu, run this and try again:
  sudo apt-get update && sudo apt-get install -y $missing"

    if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
        "$python" -m venv "$venv" ||
            { install_packages python3.11-venv && "$python" -m venv "$venv"; } ||
            fail "Python cannot make a virtual environment. On Debian or Ubuntu: sudo apt-get install python3.11-venv"
    fi
    echo "Installing OmniFlow into $venv. The first time, this takes a few minutes and about 7 GB."
    "$venv/bin/python" -m pip install --disable-pip-version-check --no-compile \
        --constraint "$project/constraints.txt" --editable "$project${extra:+[$extra]}" |
        { grep --line-buffered -oE '^(Collecting [^ ]+|Installing collected packages)' || true; }
    echo "$wanted" | tee "$stamp" >"$venv/installed-base"
}

# shellcheck shell=bash
# Sourced by the other scripts.
set -euo pipefail
umask 022

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Outside the checkout, because root's servers run as a user who may be unable to read it.
if ((EUID == 0)); then
    cache=${IDGEN_CACHE:-/var/cache/idgen}
else
    cache=${IDGEN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/idgen}
fi
builds=$cache/checkout-$(cksum <<<"$root" | cut -d' ' -f1)

step() {
    printf '\n== %s (at %d s)\n' "$*" "$SECONDS" >&2
}

# Whether the file $1 exists, and nothing in the other paths is newer.
is_current() {
    [[ -e $1 && -z $(find "${@:2}" -newer "$1") ]]
}

# The major version of the newest server that Debian's packages have installed, if any.
debian_version() {
    { compgen -G '/usr/lib/postgresql/*/bin/postgres' || true; } | cut -d/ -f5 | sort -V | tail -n 1
}

pg_config_path() {
    command -v "${PG_CONFIG:-/usr/lib/postgresql/$(debian_version)/bin/pg_config}" ||
        command -v "${PG_CONFIG:-pg_config}" ||
        { echo "pg_config was not found: set PG_CONFIG" >&2 && false; }
}

# Where the server that PG_CONFIG names is staged.
stage_folder() {
    echo "$builds/server-$(pg_config_path | cksum | cut -d' ' -f1)"
}

# Builds idgen and installs it there, and prints that server's bin folder.
staged_bindir() {
    MAKEFLAGS=-j$(nproc) "$root/scripts/stage" "$(stage_folder)"
}

# lock_for PATH: until the script ends, since tests that run side by side ask at the same time.
lock_for() {
    mkdir -p "$(dirname "$1")"
    exec 9>"$1.lock"
    flock 9
}

# configure NAME OPTION...: a CMake build folder in $builds.
configure() {
    cmake --log-level=WARNING -S "$root" -B "$builds/$1" -DPG_CONFIG="$(pg_config_path)" "${@:2}"
}

# build NAME TARGET...
build() {
    cmake --build "$builds/$1" --parallel "$(nproc)" --target "${@:2}" -- -s
}

# run_regression_tests BINDIR BUILD_FOLDER MAKE_OPTION...
run_regression_tests() {
    step "Regression and isolation tests"
    "$root/scripts/with-server" "$1" make -s -C "$2" -f "$root/Makefile" "${@:3}" installcheck ||
        { find "$2" -name regression.diffs -exec cat {} + && false; }
}

# conda_install FOLDER PACKAGE...: from conda-forge, unless the folder is there from an earlier run.
conda_install() {
    [[ ! -e $1/complete ]] || return 0
    command -v micromamba >/dev/null || { echo "$2 needs micromamba on the PATH" >&2 && return 1; }
    rm -rf "$1"
    micromamba create --quiet --yes --prefix "$1" --override-channels -c conda-forge "${@:2}" >&2 &&
        touch "$1/complete"
}

# shellcheck shell=bash
# Sourced by the scripts that test on other servers than the machine's. Each function puts one in a
# private folder, unless it is there from an earlier run, and prints its pg_config.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
shopt -s inherit_errexit

# The tests that each of them gets, for pytest -m.
# shellcheck disable=SC2034
server_tests="not long and not any_version and not portable"

debian_release() {
    # shellcheck source=/dev/null
    (source /etc/os-release && echo "$VERSION_CODENAME")
}

# use_private_apt FOLDER ARCHITECTURE SUITE...
# From now on apt-get knows those suites of this machine's mirror, and keeps its state in FOLDER.
use_private_apt() {
    local mirror suite
    # shellcheck disable=SC2016  # apt's own syntax
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' \
        "Release: $(debian_release)" | sed -n 1p)
    mkdir -p "$1"/{lists,archives}/partial "$1/none"
    touch "$1/status"
    for suite in "${@:3}"; do
        printf '%s %s %s main\n' deb "$mirror" "$suite" deb-src "$mirror" "$suite"
    done >"$1/sources.list"
    cat >"$1/apt.conf" <<CONF
Dir::Etc::SourceList "$1/sources.list";
Dir::Etc::SourceParts "$1/none";
Dir::Etc::Preferences "$1/preferences";
Dir::State "$1";
Dir::State::status "$1/status";
Dir::Cache "$1";
APT::Architecture "$2";
APT::Architectures "$2";
APT::Sandbox::User "$(id -un)";
CONF
    export APT_CONFIG=$1/apt.conf
    apt-get update -qq --error-on=any
}

# unpack_server FOLDER MAJOR ARCHITECTURE SUITE...: with all its libraries, the C library too.
unpack_server() (
    step "Unpacking PostgreSQL $2 for $3"
    rm -rf "$1"
    use_private_apt "$1/apt" "${@:3}" && cd "$1/apt/archives" || exit
    printf 'Package: src:postgresql-%s\nPin: version *\nPin-Priority: 990\n' "$2" >../preferences
    apt-get install -qq --download-only --no-install-recommends \
        "postgresql-$2" libssl-dev libpq-dev &&
        apt-get download -qq "postgresql-server-dev-$2" &&
        printf '%s\n' *.deb | xargs -I @ dpkg-deb --extract @ "$1" &&
        rm -rf "$1/apt"
)

# Those that are no scripts.
programs_in() {
    find "$1/usr/lib/postgresql" -type f -executable ! -name '*.so' -exec grep -IL '' {} +
}

# conda_server VERSION
conda_server() {
    conda_install "$cache/postgresql-$1" "postgresql=$1" && echo "$cache/postgresql-$1/bin/pg_config"
}

# unreleased_server MAJOR: from Debian's experimental suite, with the libraries of unstable.
unreleased_server() {
    local system=$cache/experimental-$1 libraries
    if [[ ! -e $system/ready ]]; then
        "$root/scripts/install-packages" unreleased &&
            unpack_server "$system" "$1" "$(dpkg --print-architecture)" experimental sid >&2 &&
            libraries=$system/usr/lib/$(gcc -print-multiarch) &&
            programs_in "$system" | xargs -d '\n' -n 1 patchelf --force-rpath \
                --set-rpath "$libraries:$libraries/systemd" \
                --set-interpreter "$(compgen -G "$libraries/ld-linux*")" &&
            touch "$system/ready" || return
    fi
    echo "$system/usr/lib/postgresql/$1/bin/pg_config"
}

# arm64_server MAJOR. Its programs start each other, so each gets a script that runs it under qemu.
arm64_server() {
    local system=$cache/arm64-$1 program programs
    if [[ ! -e $system/ready ]]; then
        unpack_server "$system" "$1" arm64 "$(debian_release)" >&2
        mapfile -t programs < <(programs_in "$system")
        for program in "${programs[@]}"; do
            mv "$program" "$program.arm64"
            printf '#!/bin/bash\nexec qemu-aarch64 -L %q -0 %q %q "$@"\n' \
                "$system" "$program" "$program.arm64" >"$program"
            chmod +x "$program"
        done
        touch "$system/ready"
    fi
    echo "$system/usr/lib/postgresql/$1/bin/pg_config"
}

# asserting_server MAJOR: built from Debian's source package.
asserting_server() (
    prefix=$cache/assertions-$1
    if [[ ! -e $prefix/built ]]; then
        step "Building PostgreSQL $1 with assertions"
        work=$(mktemp -d)
        trap 'rm -rf "$work"' EXIT
        cd "$work" || exit
        use_private_apt "$work/apt" "$(dpkg --print-architecture)" "$(debian_release)"
        apt-get source -qq --download-only "postgresql-$1"
        tar -xf postgresql-*.orig.tar.bz2 --strip-components=1
        ./configure --quiet --prefix="$prefix" --enable-cassert --with-icu --with-ssl=openssl \
            --with-uuid=e2fs --without-readline CFLAGS=-O1
        MAKELEVEL=0 make -s -j"$(nproc)" install-world-bin
        touch "$prefix/built"
    fi >&2
    echo "$prefix/bin/pg_config"
)

#!/bin/bash
# Installs those of the named system packages that are missing, or prints the one command that does.
#
#     require.sh NAME...
#
# `describe` has the names. Keep this file working with bash 3.2, which macOS ships.
set -eu

# Sets the command that finds a requirement, and its packages in Debian and in Homebrew.
describe() {
    case "$1" in
    make) probe=(make --version) debian=make homebrew=make ;;
    pkg-config) probe=(pkg-config --version) debian=pkg-config homebrew=pkg-config ;;
    libyaml) probe=(pkg-config --exists yaml-0.1) debian=libyaml-dev homebrew=libyaml ;;
    libcrypto) probe=(pkg-config --atleast-version=3 libcrypto) debian=libssl-dev homebrew=openssl@3 ;;
    git | curl) probe=("$1" --version) debian=$1 homebrew=$1 ;;
    node) probe=(node --version) debian=nodejs homebrew=node ;;
    mmdebstrap) probe=(mmdebstrap --version) debian="mmdebstrap debian-archive-keyring" homebrew="" ;;
    ps) probe=(ps -p $$) debian=procps homebrew= ;;
    nginx) probe=(env PATH="$PATH:/usr/sbin" nginx -v) debian=nginx-light homebrew=nginx ;;
    wrk) probe=(sh -c 'command -v wrk') debian=wrk homebrew=wrk ;;
    java) probe=(java -version) debian=default-jre-headless homebrew=openjdk ;;
    gnu-time) probe=(sh -c 'env time -f %M true || gtime -f %M true') debian=time homebrew=gnu-time ;;
    python)
        probe=(python3 -c 'import ensurepip, sys, venv; sys.exit(sys.version_info < (3, 11))')
        debian=python3-venv homebrew=python
        ;;
    *)
        echo "error: no requirement is called $1" >&2
        exit 2
        ;;
    esac
}

find_missing() {
    missing="" debian_packages="" homebrew_packages=""
    for name in "$@"; do
        describe "$name"
        if ! "${probe[@]}" >/dev/null 2>&1; then
            missing="$missing $name"
            debian_packages="$debian_packages $debian"
            homebrew_packages="$homebrew_packages $homebrew"
        fi
    done
}

has() { command -v "$1" >/dev/null; }

give_up() {
    printf 'error: missing:%s. %s\n' "$missing" "$1" >&2
    if [ $# -gt 1 ]; then printf '\n    %s\n\n' "$2" >&2; fi
    exit 2
}

find_missing "$@"
if [ -z "$missing" ]; then exit 0; fi

# The lists of packages are split into words on purpose.
# shellcheck disable=SC2086
if has apt-get && [ "$(id -u)" = 0 ]; then
    echo "Installing$debian_packages"
    # One unreachable source should not stop an install that the others can serve.
    apt-get update -qq || true
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $debian_packages
elif has apt-get; then
    give_up "Install with:" "sudo apt-get update && sudo apt-get install -y$debian_packages"
elif has brew; then
    brew install $homebrew_packages
elif [ "$(uname -s)" = Darwin ]; then
    give_up "Install Homebrew, then run:" "brew install$homebrew_packages"
else
    give_up "Install your system's equivalent of these Debian packages:$debian_packages"
fi

hash -r
find_missing "$@"
if [ -n "$missing" ]; then
    give_up "What was installed is too old (Python 3.11 and OpenSSL 3 are needed), or not on PATH or PKG_CONFIG_PATH."
fi

#!/bin/bash
# Runs a command with Swift 6.0, the compiler of Xcode 16.0 to 16.2, in a Debian 13 root that is made on first use.
#
#     swift60.sh COMMAND [ARGUMENT...]
#
# The command sees this checkout, the current folder and the temporary folder at their usual paths, except that its
# .build is the checkout's .build/swift60. So the two compilers never undo each other's work.
set -euo pipefail

repository="$(cd "$(dirname "$0")/../../.." && pwd -P)"
root="${XDG_CACHE_HOME:-$HOME/.cache}/stubwright/swift60"
packages=swiftlang,swiftlang-dev,libc6-dev,libstdc++-14-dev,make,pkg-config,libyaml-dev,libssl-dev,git,curl,ca-certificates

if [ "$(uname -s)" != Linux ] || [ "$(id -u)" != 0 ]; then
    echo "error: Swift 6.0 runs in a chroot, which needs root on Linux" >&2
    exit 2
fi

if [ "$(cat "$root/packages" 2>/dev/null)" != "$packages" ]; then
    bash "$repository/Tests/Tools/shell/require.sh" mmdebstrap >&2
    echo "Installing Debian 13 with Swift 6.0 in $root" >&2
    rm -rf --one-file-system "$root"
    mkdir -p "$root"
    unshare --mount mmdebstrap --quiet --variant=apt --include="$packages" trixie "$root" >&2
    echo "$packages" >"$root/packages"
fi

# SwiftPM keeps its lock for .build in TMPDIR, so with a TMPDIR of its own neither compiler waits for the other.
mkdir -p "$repository/.build/swift60/tmp"
# The mounts are private to the command, and end with it.
# shellcheck disable=SC2016
exec unshare --mount bash -euc '
    root=$1 repository=$2 folder=$3
    shift 3
    for place in /proc /dev /tmp "${TMPDIR:-/tmp}" "$folder" "$repository"; do
        mkdir -p "$root$place"
        mount --rbind "$place" "$root$place"
    done
    mount --bind "$repository/.build/swift60" "$root$repository/.build"
    exec chroot "$root" env -i -C "$folder" HOME=/root PATH=/usr/bin TMPDIR="$repository/.build/tmp" \
        SWIFT_FLAGS="${SWIFT_FLAGS:-}" "$@"
' swift60 "$root" "$repository" "$(pwd -P)" "$@"

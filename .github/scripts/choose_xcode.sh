#!/bin/bash
# Prints DEVELOPER_DIR=… for the oldest or newest release of an Xcode. With `simulator`, it takes only an Xcode whose
# own iOS is installed, since xcodebuild has no iOS destination otherwise, and also prints an iPhone's SIMULATOR=….
#
#     choose_xcode.sh oldest|newest MAJOR [simulator]
set -euo pipefail

order=-V
if [ "$1" = newest ]; then order=-Vr; fi
cd "${APPLICATIONS:-/Applications}"

for version in $(printf '%s\n' Xcode_* | sed -nE "s/^Xcode_($2(\.[0-9]+)*)\.app$/\1/p" | sort "$order"); do
    # Several names are links to one Xcode.
    DEVELOPER_DIR="$(cd "Xcode_$version.app" && pwd -P)/Contents/Developer"
    export DEVELOPER_DIR
    if [ "${3:-}" = simulator ]; then
        ios="$(xcrun --sdk iphonesimulator --show-sdk-version | cut -d. -f1,2)"
        iphones="$(xcrun simctl list devices available |
            sed -nE "/^-- iOS $ios --/,/^-- /s/^ *iPhone.*\(([0-9A-F-]{36})\).*/\1/p")"
        [ -n "$iphones" ] || continue
        echo "SIMULATOR=${iphones%%$'\n'*}"
    fi
    echo "Xcode $version" >&2
    echo "DEVELOPER_DIR=$DEVELOPER_DIR"
    exit 0
done
echo "error: there is no Xcode $2${3:+ with a simulator} among:" Xcode* >&2
exit 1

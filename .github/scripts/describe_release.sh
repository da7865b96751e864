#!/bin/bash
# Adds SHA256SUMS and the Homebrew formula to a folder that has each system's archive from `make dist`.
#
#     describe_release.sh FOLDER REPOSITORY_URL TAG
set -euo pipefail

repository="$2" tag="$3"
formula="$(cat "$(dirname "$0")/../homebrew/stubwright.rb.in")"
# Both go into Ruby strings.
if ! [[ $repository =~ ^https://[A-Za-z0-9._/-]+$ && $tag =~ ^[A-Za-z0-9.-]+$ ]]; then
    echo "error: $repository and $tag must be a plain https URL and a version" >&2
    exit 1
fi
cd "$1"

sums=""
for system in darwin-arm64 darwin-x86_64 linux-x86_64; do
    archive="stubwright-$tag-$system.tar.gz"
    sum="$(shasum -a 256 "$archive")"
    sums+="$sum"$'\n'
    formula="${formula//@URL $system@/$repository/releases/download/$tag/$archive}"
    formula="${formula//@SHA256 $system@/${sum%% *}}"
done
formula="${formula//@REPOSITORY@/$repository}"
printf '%s\n' "${formula//@VERSION@/$tag}" >stubwright.rb
printf '%s' "$sums" >SHA256SUMS

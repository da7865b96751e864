#!/bin/bash
# Refuses a tag that is not the tool's version.
#
#     check_tag.sh TAG
set -euo pipefail
cd "$(dirname "$0")/../.."

source=Sources/StubwrightDocument/Support/Version.swift
version="$(sed -n 's/.* toolVersion.*"\(.*\)"$/\1/p' "$source")"
if [ "$1" != "$version" ]; then
    echo "error: the tag is $1, but the tool's version in $source is $version" >&2
    exit 1
fi

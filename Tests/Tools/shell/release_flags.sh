#!/bin/bash
# Prints the flags of the release build. On Linux that is one static executable, which starts in about a third
# of the time and runs where Swift is not installed. Where an archive that it needs is missing, only Swift's own
# libraries are linked in. macOS has those built in, and allows no static executable.
set -eu

[ "$(uname -s)" = Linux ] || exit 0
# Generic types are then made by direct calls. Finding them by their mangled names is half the work of a small check.
echo "-Xswiftc -Xfrontend -Xswiftc -disable-concrete-type-metadata-mangled-name-accessors"
probe="$(mktemp)"
trap 'rm -f "$probe"' EXIT
program='#include <openssl/evp.h>
#include <yaml.h>
int main(void) { return !EVP_CIPHER_fetch(0, "AES-128-GCM", 0) || !yaml_get_version_string(); }'
flags="$(pkg-config --cflags --libs libcrypto yaml-0.1)"
# lld, because other linkers warn about the name look-ups that libcrypto could do and this tool never asks for.
# shellcheck disable=SC2086
if echo "$program" | clang -x c - -static -fuse-ld=lld $flags -lstdc++ -o "$probe" 2>/dev/null && "$probe"; then
    # A file that was written, not mapped, is cached in larger pieces, and so starts with fewer page faults.
    echo "--static-swift-stdlib -Xswiftc -static-executable -Xswiftc -use-ld=lld -Xlinker --no-mmap-output-file"
else
    echo "--static-swift-stdlib"
fi

#!/bin/bash
# Runs libFuzzer with AddressSanitizer on the parsers. An input that fails is left in .build/fuzz.
#
#     run.sh SECONDS [TARGET...]
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds="$1"
shift
out=.build/fuzz
mkdir -p "$out"

# SwiftPM has no way to build an executable whose `main` is libFuzzer's.
flags=(-swift-version 6 -O -wmo -g "-sanitize=fuzzer,address" -parse-as-library -package-name Stubwright
    -I "$out" -I Sources/CStubwrightYAML)
if [ ! -x "$out/fuzz" ] || [ -n "$(find Sources Tests/Fuzz -name '*.swift' -newer "$out/fuzz")" ]; then
    for module in StubwrightDocument StubwrightYAML StubwrightHTTP StubwrightSchema StubwrightContract; do
        find "Sources/$module" -name '*.swift' >"$out/files"
        swiftc "${flags[@]}" -module-name "$module" -emit-module -emit-module-path "$out/$module.swiftmodule" \
            -c "@$out/files" -o "$out/$module.o"
    done
    # gold warns about each of the sanitizer's symbols.
    [ "$(uname -s)" != Linux ] || flags+=(-use-ld=lld)
    swiftc "${flags[@]}" Tests/Fuzz/*.swift "$out"/Stubwright*.o -o "$out/fuzz"
fi

[ $# -gt 0 ] || set -- json yaml pattern request har contract secrets http events
for target in "$@"; do
    corpus="$out/$target"
    mkdir -p "$corpus"
    case "$target" in
    json) find fixtures -name '*.json' -size -4k ;;
    yaml | contract) find contracts Tests/StubwrightCommandTests/Cases -name '*.yaml' ;;
    esac | while read -r file; do cp "$file" "$corpus/$(echo "$file" | tr / -)"; done
    find Tests/Fuzz/Seeds -name "$target.*" -exec cp {} "$corpus" \;
    # The process keeps its tables for life, which is no leak.
    FUZZ_TARGET="$target" ASAN_OPTIONS=detect_leaks=0 "$out/fuzz" "$corpus" -max_total_time="$seconds" -max_len=4096 \
        -timeout=120 -print_final_stats=1 -artifact_prefix="$out/$target-" >"$out/$target.log" 2>&1 ||
        { tail -n 60 "$out/$target.log"; exit 1; }
    echo "$target: $(grep '^Done' "$out/$target.log")"
done

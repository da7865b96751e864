#!/usr/bin/env python3
"""With Swift 6.0, the oldest that is supported, run `make check` and build every module and test in debug.

Neither build can stand in for the other. The optimiser crashes on code that a debug build accepts, and the release
build has neither the libraries nor the tests.
"""

import sys
import tempfile
from pathlib import Path

from support.swift_compiler import SWIFT_60, build_with_60, misjudged_lines, run
from support.tally import Tally, write

# Swift 6.1 or 6.2 accepts each.
SLIPS = """\
struct Fault: Error {}
func first(_ bytes: [UInt8]) -> UInt8? { bytes.withUnsafeBufferPointer { $0.first } }
func typed(_ bytes: [UInt8], _ body: (UnsafeBufferPointer<UInt8>) throws(Fault) -> Void) throws(Fault) {
    try bytes.withUnsafeBufferPointer(body)  // slip
}
nonisolated enum Names {}  // slip
func count(_ bytes: Span<UInt8>) -> Int { bytes.count }  // slip
"""


def main() -> int:
    tally = Tally()
    with tempfile.TemporaryDirectory() as scratch:
        command = ["swiftc", "-typecheck", "-swift-version", "6", "Slips.swift"]
        output = run(*SWIFT_60, *command, folder=write(Path(scratch), {"Slips.swift": SLIPS})).output
    wrong = misjudged_lines(SLIPS, output)
    tally.expect("Swift 6.0 refuses the slips, and only those", not wrong, "\n".join([*wrong, output]))
    build_with_60()
    checked = run(*SWIFT_60, "make", "check")
    tally.expect("make check passes with Swift 6.0", checked.status == 0, checked.output[-20000:])
    tally.expect("it prints no warning", "warning:" not in checked.output, checked.output[-20000:])
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())

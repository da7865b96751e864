#!/usr/bin/env python3
"""Show that a file too large for the memory at hand is refused by name, and that the other files are still checked.

Only Linux enforces a cap on a process's address space.
"""

import json
import sys
import tempfile
from pathlib import Path

from support.tally import Tally, run, tool_argument, write

CAP_KILOBYTES = 300_000
# Each takes 16 bytes once it is read, so the file fits under the cap and its values do not.
VALUES = 20_000_000


def main() -> int:
    tool, tally = tool_argument(__doc__), Tally()
    cases = {
        "numbers.json": "[" + "0," * VALUES + "0]",
        "arrays.json": "[" + "[]," * VALUES + "0]",
        "objects.json": "[" + '{"":0},' * (VALUES // 3) + "0]",
        "numbers.yaml": "- 0\n" * VALUES,
        "long.json": '"' + "a" * (CAP_KILOBYTES * 1024) + '"',
    }
    capped = f'ulimit -v {CAP_KILOBYTES} && exec "$@"'
    for name, text in cases.items():
        with tempfile.TemporaryDirectory() as temporary:
            folder = write(Path(temporary), {"schema.json": '{"type": "array"}', "small.json": "1", name: text})
            arguments = ["validate", name, "small.json", "--schema", "schema.json", "--format", "json"]
            done = run(folder, "bash", "-c", capped, "bash", tool, *arguments)
        findings = json.loads(done.stdout)["findings"] if done.returncode == 2 else []
        found = {(finding["file"], finding["rule"], "memory" in finding["message"]) for finding in findings}
        tally.expect(
            f"{name} is refused, and small.json is checked",
            found == {(name, "limit", True), ("small.json", "type", False)},
            f"exit {done.returncode}\n{done.stdout[:1000]}{done.stderr[:1000]}",
        )
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Lint the corpus's recorded payloads, in which any finding of hygiene would be a false alarm."""

import json
import sys
import tempfile
from pathlib import Path

from support.corpus import corpus_folder
from support.tally import FIXTURE, Tally, project, run, tool_argument

HYGIENE = {"secret", "encoding", "large-integer", "comment", "trailing-comma"}


def main() -> int:
    tool, recorded, tally = tool_argument(__doc__), corpus_folder() / "recorded", Tally()
    payloads = [path.read_bytes() for path in sorted(recorded.rglob("*.json"))]
    payloads += [line for path in sorted(recorded.rglob("*.jsonl")) for line in path.read_bytes().splitlines()]
    with tempfile.TemporaryDirectory() as temporary:
        folder = project(Path(temporary))
        for number, payload in enumerate(payloads):
            (folder / FIXTURE).with_name(f"200.n{number}.json").write_bytes(payload)
        report = json.loads(run(folder, tool, "lint", "--format", "json").stdout)
    alarms = [finding for finding in report["findings"] if finding["rule"] in HYGIENE]
    print(f"{len(alarms)} hygiene findings in {len(payloads)} recorded payloads")
    tally.expect("recorded payloads were read", report["summary"]["files"] == len(payloads) + 1 > 1, recorded)
    tally.expect("recorded payloads raise no alarm", not alarms, alarms)
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())

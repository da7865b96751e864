#!/usr/bin/env python3
"""Serve each example contract, and let Schemathesis send it valid and invalid requests."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from support.serving import serving
from support.tally import REPOSITORY, Tally, tool_argument

# Not those of the status and the media type: the example contracts do not declare every refusal.
SCHEMATHESIS_CHECKS = (
    "not_a_server_error,response_schema_conformance,response_headers_conformance,negative_data_rejection,"
    "missing_required_header,unsupported_method,ignored_auth"
)


def try_schemathesis(tool: str, contract: Path, tally: Tally) -> None:
    with serving(tool, REPOSITORY, "--contract", contract.stem) as server, tempfile.TemporaryDirectory() as folder:
        command = [str(Path(sys.executable).with_name("schemathesis")), "run", str(contract), "--url", server.url]
        command += ["--checks", SCHEMATHESIS_CHECKS, "--max-examples", "40", "--seed", "1", "--max-redirects", "0"]
        command += ["--header", "Authorization: Bearer dummy"]
        done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    generated = re.search(r"([1-9]\d*) generated", done.stdout)
    tally.expect(
        f"Schemathesis passes on {contract.name}", done.returncode == 0 and bool(generated), done.stdout[-3000:]
    )
    tally.expect(f"the server outlives Schemathesis on {contract.name}", server.process.returncode in (0, 1))


def main() -> int:
    tool, tally = str(tool_argument(__doc__)), Tally()
    for contract in sorted(REPOSITORY.glob("contracts/*.yaml")):
        try_schemathesis(tool, contract, tally)
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Time `stubwright diff` beside Specmatic's compatibility check, and on Stripe's description beside loading it.

Each tool must first pass the unchanged contract and fail the changed one. The run fails if comparing two versions of
Stripe's description takes more than five times as long as loading both.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "Tools"))

from peers import SPECMATIC_ENVIRONMENT, specmatic_command
from support.corpus import corpus_folder
from support.tally import commit, must, write
from timing import Job, alternate

MOST_TIMES_LOADING = 5
CITY = "          description: 'City, district, suburb, town, or village.'\n          maxLength: 5000\n"


def contract(operations: int, states: list[str]) -> str:
    """Every operation answers with one shared component, which has an enum of `states`."""
    properties = {"id": {"type": "integer"}, "title": {"type": "string"}, "state": {"type": "string", "enum": states}}
    book = {"type": "object", "required": list(properties), "properties": properties}
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Book"}}}
    item = {"get": {"responses": {"200": {"description": "A book", "content": content}}}}
    paths = {f"/books{number}": item for number in range(operations)}
    info = {"title": "Books", "version": "1"}
    return json.dumps({"openapi": "3.0.3", "info": info, "paths": paths, "components": {"schemas": {"Book": book}}})


def compare_with_specmatic(tool: str, folder: Path, operations: int) -> None:
    commit(write(folder, {"contracts/books.json": contract(operations, ["draft", "sold"])}))
    must(folder, "git", "branch", "base")
    commands = [
        [tool, "diff", "--base", "base"],
        specmatic_command("backward-compatibility-check", "--base-branch", "base"),
    ]
    write(folder, {"contracts/books.json": contract(operations, ["sold", "draft"])})
    for command in commands:
        Job(command, folder).run()
    write(folder, {"contracts/books.json": contract(operations, ["draft", "sold", "lost"])})
    own, peer = alternate([Job(command, folder, status=1) for command in commands], runs=4)
    print(
        f"| {operations} operations, one new enum value | {own:.0f} ms | Specmatic: {peer:.0f} ms | {peer / own:.0f}x |"
    )


def compare_with_loading(tool: str, folder: Path) -> bool:
    text = (corpus_folder() / "apis/stripe/spec3.yaml").read_text(encoding="utf-8")
    write(
        folder, {"old.yaml": text, "new.yaml": text.replace(CITY, CITY.replace("5000", "6000"), 1), "empty.json": "{}"}
    )
    # `validate` reads a description, and compiles only the one small schema that it needs.
    loading = [tool, "validate", "empty.json", "--operation", "GetBalance", "--status", "default", "--contract"]
    jobs = [Job([tool, "diff", "old.yaml", "new.yaml"], folder, status=1)]
    own, old, new = alternate(
        jobs + [Job([*loading, name], folder, status=1) for name in ("old.yaml", "new.yaml")], runs=12
    )
    print(
        f"| Stripe, with `address` changed | {own:.0f} ms | loading both: {old + new:.0f} ms | {(old + new) / own:.2f}x |"
    )
    return own <= MOST_TIMES_LOADING * (old + new)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    tool = str(parser.parse_args().tool.resolve())
    os.environ.update(SPECMATIC_ENVIRONMENT)
    print("| `diff` | Stubwright | Peer | The peer takes |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        for operations in (10, 200):
            compare_with_specmatic(tool, Path(scratch, str(operations)), operations)
        return 0 if compare_with_loading(tool, Path(scratch, "stripe")) else 1


if __name__ == "__main__":
    sys.exit(main())

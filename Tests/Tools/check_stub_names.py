#!/usr/bin/env python3
"""Show that the stubs compile for contracts made of the names and the prose that break Swift generators."""

import json
import sys
import tempfile
from pathlib import Path

from support.generated_stubs import TESTS, generate_and_compile
from support.tally import Tally, tool_argument

WORDS = """
    Any Protocol Self Type _ actor any as associatedtype async await borrowing break case catch class consume consuming
    continue convenience copy default defer deinit didSet discard do dynamic each else enum extension fallthrough false
    fileprivate final for func get guard if import in indirect infix init inout internal is isolated lazy let macro
    mutating nil nonisolated open operator optional override package postfix precedencegroup prefix private protocol
    public repeat required rethrows return self sending set some static struct subscript super switch throw throws true
    try typealias unowned unsafe var weak where while willSet yield __FILE__ $0 #if
    Array Bool Data Error Foundation Int Result Set String Swift URLRequest description hashValue max min print zip
    HTTP OHHTTP HTTPCookie check Generated Operation Stub Stubwright _operation body contract headers lock name outcome register
    resetStubs blockUnstubbedRequests shared stub +1 -1 1 2fa 007 ß ǆ é naïve 名前 名前Stubs 😀 Ⅷ ℮ ª a·b a`b a"b a\\b
"""
NAMES = WORDS.split()
PROSE = 'One\r\nTwo\rThree */ /* """# \\(x) \\#(y) \u2028 \x00 <#z#>'


def write_names_project(folder: Path) -> Path:
    """Every name as an operation's id, and each that can name a file as a fixture of an error status."""
    responses = {"400": {"description": PROSE, "content": {"text/plain": {"example": PROSE}}}}
    operations = [
        {"operationId": name, "summary": PROSE, "responses": responses} for name in ["holder", *NAMES, *NAMES]
    ]
    paths = {f"/{number}/{PROSE}": {"get": operation, "put": {}} for number, operation in enumerate(operations)}
    contract = folder / "contracts/names.json"
    contract.parent.mkdir(parents=True)
    contract.write_text(json.dumps({"openapi": "3.1.0", "info": {"title": PROSE}, "paths": paths}), encoding="utf-8")
    fixtures = folder / "fixtures/names/holder"
    fixtures.mkdir(parents=True)
    for name in {name.lower().strip("_#") for name in NAMES} - {"", "😀", "ⅷ", "℮", "a·b", "a`b", 'a"b'}:
        (fixtures / f"400.{name}.txt").write_text(PROSE.replace("\x00", ""), encoding="utf-8")
    return contract


def main() -> int:
    tool, tally = tool_argument(__doc__), Tally()
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary).resolve()
        generate_and_compile(tool, [TESTS / "Project/contracts/names.yaml", write_names_project(work)], work, tally)
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())

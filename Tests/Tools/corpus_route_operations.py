#!/usr/bin/env python3
"""Show that every operation of the corpus is reached by a URL built from its own template.

The URLs are built here, from the description alone. Each becomes a HAR entry that is sure to get a finding, whose
last note names the operation that the tool took the entry for.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from support.corpus import descriptions
from support.openapi import METHODS, VARIABLE, base_urls, load
from support.tally import Tally, tool_argument

ENTRY_NOTE = re.compile(r"entry (\d+) calls (.*)")
# Needs escaping, and is no literal segment of any description.
VALUE = quote("a/7 é", safe="")


def calls(description: Any) -> Iterator[tuple[str, str, str]]:
    """The method, the template and a URL, for each operation at each of its servers."""
    for template, item in description.get("paths", {}).items():
        if not template.startswith("/"):
            continue
        operations = {method.upper(): item[method] for method in METHODS if method in item}
        for method, operation in (operations | item.get("additionalOperations", {})).items():
            for base in base_urls(description, item, operation):
                yield method, template, base.rstrip("/") + VARIABLE.sub(VALUE, template)


def entry(method: str, url: str) -> dict[str, Any]:
    """No description declares this media type, so that each entry gets a finding."""
    content = {"mimeType": "example/probe", "text": "probe"}
    probe = url.replace("#", "?probe=1#") if "#" in url else url + ("&" if "?" in url else "?") + "probe=1"
    return {"request": {"method": method, "url": probe}, "response": {"status": 299, "content": content}}


def reached(tool: Path, contract: Path, entries: list[dict[str, Any]]) -> dict[int, str]:
    """The operation that each entry was taken for, by the entry's number."""
    with tempfile.TemporaryDirectory() as folder:
        har = Path(folder, "calls.har")
        har.write_text(json.dumps({"log": {"entries": entries}}), encoding="utf-8")
        command = [str(tool), "validate", str(har), "--contract", str(contract), "--format", "json"]
        output = subprocess.run(command, capture_output=True, check=False, cwd=folder, timeout=600).stdout
    notes = (note["message"] for finding in json.loads(output)["findings"] for note in finding["notes"])
    return {int(match[1]): match[2] for match in map(ENTRY_NOTE.fullmatch, notes) if match}


def main() -> int:
    tool, tally = tool_argument(__doc__), Tally()
    for path in descriptions():
        wanted = list(calls(load(path.as_uri())))
        load.cache_clear()
        got = reached(tool, path, [entry(method, url) for method, _, url in wanted]) if wanted else {}
        for number, (method, template, url) in enumerate(wanted, 1):
            claim = f"{path}: {method} {url} reaches {template}"
            tally.expect(claim, got.get(number) == f"{method} {template}", f"it reached {got.get(number, 'nothing')}")
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())

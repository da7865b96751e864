#!/usr/bin/env python3
"""Show that generated stubs compile, and that the contract in them gives the verdicts and samples of the original.

Each description of the corpus is generated for both back ends, and type-checked without warnings.
"""

import json
import re
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from support.corpus import corpus_folder, descriptions
from support.generated_stubs import generate_and_compile
from support.swift_compiler import require, run
from support.tally import Tally, tool_argument

EMBEDDED = re.compile(r'path: ("[^\n]*"),\n +json: (#+)"""\n(.*?)\n +"""\2,\n +lines:', re.DOTALL)


def unpack_contract(swift: Path, folder: Path) -> Path:
    """Writes out the embedded files, and returns the root one. Their paths may lead a few folders up."""
    paths: list[Path] = []
    for path, fence, text in EMBEDDED.findall(swift.read_text(encoding="utf-8").split("static let contract")[-1]):
        paths.append((folder / "a/b/c/d" / json.loads(path)).resolve())
        paths[-1].parent.mkdir(parents=True, exist_ok=True)
        plain = re.sub(rf"\\{fence}u{{(\w+)}}", lambda match: chr(int(match[1], 16)), text)
        paths[-1].write_text(plain, encoding="utf-8")
    return paths[0]


def verdicts(tool: Path, contract: Path, cases: list[Any], folder: Path) -> set[tuple[str, str, str]]:
    """The findings about these payloads, with the contract's own broken parts."""
    entries = []
    folder.mkdir(parents=True)
    for number, case in enumerate(cases):
        (folder / f"{number}.json").write_text(json.dumps(case["payload"]), encoding="utf-8")
        part = {"request": True} if case["part"] == "request" else {"status": case["status"]}
        entries.append(
            {"files": f"{number}.json", "operation": case["operation"], "mediaType": case["mediaType"]} | part
        )
    configuration = {"contracts": {"api": str(contract)}, "fixtures": entries}
    (folder / "stubwright.yaml").write_text(json.dumps(configuration), encoding="utf-8")
    findings = json.loads(run(tool, "check", "--format", "json", folder=folder).output)["findings"]
    about_payloads = [finding for finding in findings if re.fullmatch(r"\d+\.json", finding.get("file") or "")]
    broken = [finding for finding in findings if finding["rule"] in ("broken-contract-part", "unresolved-reference")]
    return {(finding["file"], finding["rule"], finding.get("pointer") or "") for finding in about_payloads} | {
        ("contract", finding["rule"], finding.get("pointer") or "") for finding in broken
    }


def compare_contracts(tool: Path, original: Path, swift: Path, cases: list[Any], folder: Path) -> str | None:
    """The copy may lack a broken part that no operation uses, and must differ in nothing else."""
    expected = verdicts(tool, original, cases, folder / "original")
    copy = unpack_contract(swift, folder / "unpacked")
    actual = verdicts(tool, copy, cases, folder / "copy")
    differences = (actual - expected) | {finding for finding in expected - actual if finding[0] != "contract"}
    if differences:
        return f"the embedded contract differs on {sorted(differences)}"
    again = folder / "Again.swift"
    require(tool, "generate", "--contract", copy, "--output", again, folder=folder)
    return None if stubs_in(again) == stubs_in(swift) else "the embedded contract gives other examples or samples"


def stubs_in(swift: Path) -> list[str]:
    """The lines that make up statuses, headers and bodies."""
    members = swift.read_text(encoding="utf-8").split("static let contract")[0]
    return [line for line in members.split("\n") if line.startswith(" " * 12)]


def payloads(corpus: Path) -> dict[Path, list[Any]]:
    """By description. A webhook has no stubs, so its payloads are left out."""
    cases: dict[Path, list[Any]] = defaultdict(list)
    for listing in corpus.glob("apis/*/verdicts.jsonl"):
        for case in map(json.loads, listing.read_text(encoding="utf-8").strip().split("\n")):
            if " /" in case.get("operation", ""):
                cases[listing.parent / case["description"]].append(case)
    return cases


def main() -> int:
    tool, cases, tally = tool_argument(__doc__), payloads(corpus_folder()), Tally()
    with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor(2) as pool:
        work = Path(temporary).resolve()
        comparisons = {
            contract: pool.submit(compare_contracts, tool, contract, file, cases[contract], work / file.stem)
            for file, contract in generate_and_compile(tool, descriptions(), work, tally)["urlprotocol"].items()
        }
        for contract, comparison in comparisons.items():
            tally.expect(f"{contract} is embedded as it is", comparison.result() is None, comparison.result())
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())

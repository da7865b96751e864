#!/usr/bin/env python3
"""Show that generated stubs compile, and that the contract in them gives the verdicts and samples of the original.

Each description of the corpus, and one made of names that break Swift generators, is generated for both back ends and
type-checked without warnings. compare_settings.py tries the compiler's settings, on small files.
"""

import argparse
import json
import re
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from swift_compiler import REPOSITORY, DebugLibrary, corpus_folder, require, run

TESTS = REPOSITORY / "Tests/StubwrightCodegenTests"
BACKENDS = ["urlprotocol", "ohhttpstubs"]
# The stand-in's modules and their files, as each package manager has the library's.
SWIFTPM = {"OHHTTPStubs": ["OHHTTPStubs"], "OHHTTPStubsSwift": ["OHHTTPStubsSwift"]}
COCOAPODS = {"OHHTTPStubs": ["OHHTTPStubs", "OHHTTPStubsSwift"]}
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
EMBEDDED = re.compile(r'path: ("[^\n]*"),\n +json: (#+)"""\n(.*?)\n +"""\2,\n +lines:', re.DOTALL)


class Tally:
    def __init__(self) -> None:
        self.passed = self.failed = 0

    def count(self, subject: str, problem: str | None) -> None:
        if problem is None:
            self.passed += 1
        else:
            self.failed += 1
            print(f"FAIL {subject}: {problem[:1500]}", flush=True)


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


def build_stand_in(folder: Path, modules: dict[str, list[str]], swiftc: tuple[str, ...] = ("swiftc",)) -> list[str]:
    """Builds each module from the stand-in's files of these names. Returns the flags that import and link them."""
    folder.mkdir()
    for module, names in modules.items():
        sources = [TESTS / f"StandIn/{name}.swift" for name in names]
        require(*swiftc, "-emit-module", "-emit-library", "-static", "-module-name", module, *sources, folder=folder)
    return ["-I", str(folder)]


def type_check(files: dict[Path, str], mode: str, flags: list[str]) -> dict[Path, str | None]:
    """What the compiler says about each file. A failure that names none counts against all."""
    result = run("swiftc", "-typecheck", "-wmo", "-swift-version", mode, "-package-name", "App", *flags, *files)
    said = {file: [line for line in result.output.splitlines() if line.startswith(f"{file}:")] for file in files}
    if (result.status != 0 or result.output) and not any(said.values()):
        return dict.fromkeys(files, result.output or f"swiftc ended with {result.status}")
    return {file: "\n".join(lines) or None for file, lines in said.items()}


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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    tool = parser.parse_args().tool.resolve()
    corpus = corpus_folder()
    library = DebugLibrary.build()
    tally = Tally()
    with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor(2) as pool:
        work = Path(temporary).resolve()
        contracts = {name: corpus / name for name in (corpus / "descriptions.txt").read_text(encoding="utf-8").split()}
        contracts |= {"names": write_names_project(work), "golden names": TESTS / "Project/contracts/names.yaml"}
        files: dict[str, dict[Path, str]] = {backend: {} for backend in BACKENDS}
        commands = {}
        for number, (name, contract) in enumerate(contracts.items()):
            for backend in BACKENDS:
                file = work / f"{backend}{number}.swift"
                command = ["generate", "--contract", str(contract), "--output", str(file), "--backend", backend]
                command += ["--type-name", f"API{number}", "--access", ["internal", "package", "public"][number % 3]]
                commands[name, backend, file] = pool.submit(run, tool, *command, folder=work)
        for (name, backend, file), future in commands.items():
            tally.count(f"{name}, {backend}", future.result().output if future.result().status != 0 else None)
            if file.exists():
                files[backend][file] = name

        flags = build_stand_in(work / "swiftpm", SWIFTPM) + library.imports
        builds = {backend: pool.submit(type_check, files[backend], "6", flags) for backend in BACKENDS}
        cases = payloads(corpus)
        comparisons = {
            name: pool.submit(compare_contracts, tool, contracts[name], file, cases[contracts[name]], work / file.stem)
            for file, name in files["urlprotocol"].items()
            if contracts[name].is_relative_to(corpus)
        }
        for backend, build in builds.items():
            for file, problem in build.result().items():
                tally.count(f"{files[backend][file]}, {backend} compiled", problem)
        for name, comparison in comparisons.items():
            tally.count(name, comparison.result())
    print(f"{tally.passed} passed, {tally.failed} failed")
    return 1 if tally.failed else 0


if __name__ == "__main__":
    sys.exit(main())

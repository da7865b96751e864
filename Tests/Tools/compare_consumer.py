#!/usr/bin/env python3
"""Use the libraries as an app does, and show that each violation fails the right test at the right line.

Tests/Consumer is copied out of the checkout and depends, by git URL, on a copy of this package whose C headers
refuse to compile. Its tests mark the lines at which they must fail, and those marks are compared with real output.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
TARGETS = ["Sources/Preview", "Tests/SwiftTestingTests", "Tests/XCTestTests", "Tests/UITests"]
# A failure's message runs on over indented lines, or lines that start with an arrow.
SWIFT_TESTING = re.compile(r"Test (\w+)\(.*recorded an issue(.*) at Cases\.swift:(\d+):\d+:(.*(?:\n(?:↳|  ).*)*)")
XCTEST = re.compile(r"(Tests/\w+)/Cases\.swift:(\d+): error: \S*?[. ]\S*?(test\w+)\]? : (.*)")

Result = tuple[str, bool]


class Failure(NamedTuple):
    test: str
    line: int
    text: str


def run(*command: str | Path, cwd: Path, check: bool = True) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=1800, check=False
    )
    if check and done.returncode != 0:
        sys.exit(f"{done.stdout}\n{' '.join(map(str, command))} failed\n0 passed, 1 failed")
    return done


def publish(folder: Path) -> None:
    """Makes a tagged repository of the working tree, so that changes are tried before they are committed."""
    for name in ["Sources", "Tests"]:
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "Package.swift", folder)
    headers = list(folder.glob("Sources/CStubwright*/**/*.h"))
    if not headers:
        sys.exit("there are no C headers to take away\n0 passed, 1 failed")
    for header in headers:
        header.write_text('#error "the libraries must build without this header"\n')
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@stubwright.example", "-c", "commit.gpgsign=false"]
    for step in [["init"], ["add", "."], ["commit", "--no-verify", "--message", "Release"], ["tag", "1.0.0"]]:
        run(*git, *step, cwd=folder)


def set_up(app: Path, tool: Path) -> None:
    shutil.copytree(ROOT / "Tests/Consumer", app)
    shutil.copytree(ROOT / "fixtures/receipts", app / "fixtures/receipts")
    (app / "contracts").mkdir()
    shutil.copy(ROOT / "contracts/receipts.yaml", app / "contracts")
    for target in TARGETS:
        run(tool, "generate", "--contract", "receipts", "--output", f"{target}/ReceiptsAPI.swift", cwd=app)


def marks(source: Path) -> Iterator[Failure]:
    test = ""
    for number, line in enumerate(source.read_text().splitlines(), 1):
        if declaration := re.search(r"func (\w+)\(", line):
            test = declaration[1]
        if mark := re.search(r"// fails: (\S+)$", line):
            yield Failure(test, number, mark[1])


def compare(source: Path, reported: list[Failure]) -> Iterator[Result]:
    expected = list(marks(source))
    for mark in expected:
        there = [failure for failure in reported if failure[:2] == mark[:2]]
        yield f"{mark.test} fails once, at line {mark.line}", len(there) == 1 and mark.text in there[0].text
    others = [failure for failure in reported if failure[:2] not in [mark[:2] for mark in expected]]
    yield f"nothing else fails in {source.parent.name}: {others}", bool(expected) and not others


def results(app: Path, tool: Path) -> Iterator[Result]:
    built = run("swift", "build", "--build-tests", cwd=app).stdout
    yield "the app builds without warnings", "warning:" not in built
    tested = run("swift", "test", "--skip-build", "--skip", "detachedScope", cwd=app, check=False)
    output = tested.stdout
    yield "the run fails", tested.returncode != 0
    issues = SWIFT_TESTING.findall(output)
    yield from compare(app / TARGETS[1] / "Cases.swift", [Failure(t, int(n), text) for t, _, n, text in issues])
    for target in TARGETS[2:]:
        found = [Failure(t, int(n), text) for folder, n, t, text in XCTEST.findall(output) if folder == target]
        yield from compare(app / target / "Cases.swift", found)
    cases = [case.split()[-1] for _, case, _, _ in issues if case]
    yield "the bad case of a parameterised test is the one that fails", cases == ["0", "0"]
    yield "no failure lacks its test", "«unknown»" not in output
    yield "the good tests pass", all(re.search(rf"{name}.* passed", output) for name in ["goodRequests", "testAGood"])
    yield "a failure names the contract's line", re.search(r"contracts/receipts\.yaml:\d+: ", output) is not None
    yield "the secret is not printed", "73519246" not in output
    detached = run("swift", "test", "--skip-build", "--filter", "detachedScope", cwd=app, check=False)
    yield "a scope in a detached task fails the run", detached.returncode != 0 and "(no-stub)" in detached.stdout

    objects = (app / ".build/debug").glob("StubwrightXCTest.build/*.o")
    symbols = run("nm", "--undefined-only", *objects, cwd=app).stdout
    yield "StubwrightXCTest uses XCTest alone", "$s6XCTest" in symbols and "$s7Testing" not in symbols

    preview = app / ".build/debug/Preview"
    yield "StubwrightStubs links no test framework", re.search(rb"libXCTest|libTesting", preview.read_bytes()) is None
    (app / "fixtures/receipts/preview.har").write_text(run(preview, cwd=app).stdout)
    report = json.loads(
        run(tool, "check", "fixtures/receipts/preview.har", "--format", "json", cwd=app, check=False).stdout
    )
    yield "check finds the one bad request in the HAR", [item["rule"] for item in report["findings"]] == ["minimum"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path, help="the stubwright executable")
    tool = parser.parse_args().tool.resolve()
    with tempfile.TemporaryDirectory() as temporary:
        package, app = Path(temporary, "stubwright"), Path(temporary, "app")
        publish(package)
        os.environ["STUBWRIGHT_URL"] = package.as_uri()
        set_up(app, tool)
        outcomes = list(results(app, tool))
    failed = [claim for claim, holds in outcomes if not holds]
    for claim in failed:
        print(f"not so: {claim}")
    print(f"{len(outcomes) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())

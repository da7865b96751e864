#!/usr/bin/env python3
"""Use the libraries and then the plugin as an app does, in one package that depends on this one by git URL.

Tests/Consumer is copied out of the checkout. Its tests mark the lines at which they must fail, and those marks are
compared with real output. Then it gets a target whose stubs the plugin generates.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from support.tally import BAD, GOOD, REPOSITORY, Tally, project, publish, tool_argument, write

TARGETS = ["Sources/Preview", "Tests/SwiftTestingTests", "Tests/XCTestTests", "Tests/UITests"]
# A failure's message runs on over indented lines, or lines that start with an arrow.
SWIFT_TESTING = re.compile(r"Test (\w+)\(.*recorded an issue(.*) at Cases\.swift:(\d+):\d+:(.*(?:\n(?:↳|  ).*)*)")
XCTEST = re.compile(r"(Tests/\w+)/Cases\.swift:(\d+): error: \S*?[. ]\S*?(test\w+)\]? : (.*)")
PLUGIN_TARGET = """
package.targets.append(
    .testTarget(
        name: "AppTests", dependencies: [testing], plugins: [.plugin(name: "StubwrightPlugin", package: "stubwright")]))
"""
CONFIGURATION = """\
fixtures:
  - files: Old JSON/*.json  # a folder that only the configuration knows
    operation: item
    status: 200
generate:
  # - {output: Tests/AppTests/Retired.swift}
  - {contract: shop, output: "Tests/AppTests/ShopAPI.swift", committed: false}
  - {contract: shop, output: Tests/OtherTests/Other.swift, committed: false}
"""
TEST = """\
import Foundation
import StubwrightTesting
import Testing

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

@Test(arguments: [ShopAPI.item.ok, ShopAPI.item.legacy])
func served(stub: Stub) async throws {
    try await withStubs(ShopAPI.contract) { stubs in
        stubs.add(stub)
        let (body, _) = try await stubs.session.data(from: URL(string: "https://shop.example/item")!)
        print("served", String(decoding: body, as: UTF8.self))
    }
}
"""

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
        sys.exit(f"{done.stdout}\n{' '.join(map(str, command))} failed")
    return done


def set_up(app: Path, tool: Path) -> None:
    shutil.copytree(REPOSITORY / "Tests/Consumer", app)
    shutil.copytree(REPOSITORY / "fixtures/receipts", app / "fixtures/receipts")
    (app / "contracts").mkdir()
    shutil.copy(REPOSITORY / "contracts/receipts.yaml", app / "contracts")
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


def headers_read(app: Path) -> set[str]:
    """The package's C modules that a compiler has loaded. An app's machine may lack their headers."""
    return {module.name.partition("-")[0] for module in (app / ".build").rglob("CStubwright*.pcm")}


def library_results(app: Path, tool: Path) -> Iterator[Result]:
    built = run("swift", "build", "--build-tests", cwd=app).stdout
    yield "the app builds without warnings", "warning:" not in built
    yield "the libraries need no C header", not headers_read(app)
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


def plugin_results(app: Path) -> Iterator[Result]:
    for folder in ["contracts", "fixtures"]:
        shutil.rmtree(app / folder)
    files = {"Package.swift": (app / "Package.swift").read_text() + PLUGIN_TARGET, "stubwright.yaml": CONFIGURATION}
    write(project(app), files | {"Tests/AppTests/Test.swift": TEST, "Old JSON/legacy.json": GOOD})
    test = ["swift", "test", "--filter", "AppTests"]
    yield "the plugin's stubs are served", 'served {"name": "Tea"}' in run(*test, cwd=app).stdout
    yield "the C headers that the tool needs are noticed", headers_read(app) == {"CStubwrightCrypto", "CStubwrightYAML"}
    write(app, {"Old JSON/legacy.json": '{"name": "Coffee"}'})
    yield "a changed fixture is generated again", "Coffee" in run(*test, cwd=app).stdout
    write(app, {"fixtures/shop/item/200.new.json": BAD})
    broken = run("swift", "build", "--build-tests", cwd=app, check=False)
    yield "a new, stale fixture fails the build", broken.returncode != 0 and "(required)" in broken.stdout


def main() -> int:
    tool, tally = tool_argument(__doc__), Tally()
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary).resolve()
        os.environ["STUBWRIGHT_URL"] = publish(work / "stubwright")
        set_up(work / "app", tool)
        for claim, holds in chain(library_results(work / "app", tool), plugin_results(work / "app")):
            tally.expect(claim, holds)
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Get the tool in each way that a user can, from a git URL outside the checkout, and have it do its main job."""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path

from tally import BAD, FIXTURE, GOOD, REPOSITORY, Tally, commit, must, project, publish, run, write

MANIFEST = """\
// swift-tools-version: 6.0
import PackageDescription

let package = Package(
    name: "App",
    platforms: [.macOS(.v12)],
    dependencies: [.package(url: "URL", exact: "0.0.0")],
    targets: [
        .testTarget(
            name: "AppTests",
            dependencies: [.product(name: "StubwrightTesting", package: "stubwright")],
            plugins: [.plugin(name: "StubwrightPlugin", package: "stubwright")])
    ]
)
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
# Stands in for Xcode: prints what the plugin makes of a project's folder, a build folder, a target's name and its files.
XCODE = """\
import Foundation

let urls = CommandLine.arguments.map { URL(fileURLWithPath: FileManager.default.currentDirectoryPath + "/" + $0) }
do {
    let outline = try ProjectOutline(xcodeTarget: CommandLine.arguments[3], files: Array(urls[4...]), project: urls[1])
    for url in try outline.outputs() { print("output", url.path) }
    for url in outline.inputs(buildingIn: urls[2]) { print("input", url.path) }
} catch {
    print(error)
}
"""


def main_job(tally: Tally, way: str, tool: Path, folder: Path) -> None:
    """With an empty environment, so that nothing leads the tool to Swift's libraries."""
    clean = run(project(folder), "env", "-i", tool, "check")
    tally.expect(f"{way}: a sound project passes", clean.returncode == 0 and "1 file" in clean.stdout, clean)
    broken = run(write(folder, {FIXTURE: BAD}), "env", "-i", tool, "check")
    tally.expect(f"{way}: a stale fixture fails", broken.returncode == 1 and "(required)" in broken.stdout, broken)


def make(tally: Tally, url: str, work: Path) -> None:
    clone, prefix, unpacked = work / "clone", work / "a prefix", work / "unpacked"
    must(work, "git", "clone", "--quiet", url, clone)
    must(clone, "make", "install", "dist", f"PREFIX={prefix}")
    unpacked.mkdir()
    must(unpacked, "tar", "--strip-components=1", "-xzf", next(clone.glob(".build/dist/*.tar.gz")))
    shutil.rmtree(clone)
    for way, root in [("make install", prefix), ("make dist", unpacked)]:
        main_job(tally, way, root / "bin/stubwright", work / way)
        tally.expect(f"{way}: completions", (root / "share/zsh/site-functions/_stubwright").stat().st_size > 0)
    if sys.platform == "linux":
        libraries = run(unpacked, "ldd", "bin/stubwright").stdout
        tally.expect("the archive needs no Swift library", "swift" not in libraries.lower(), libraries)


def plugin(tally: Tally, url: str, work: Path) -> None:
    files = {"Package.swift": MANIFEST.replace("URL", url), "stubwright.yaml": CONFIGURATION}
    app = write(project(work / "App"), files | {"Tests/AppTests/Test.swift": TEST, "Old JSON/legacy.json": GOOD})
    tally.expect("the plugin's stubs are served", 'served {"name": "Tea"}' in must(app, "swift", "test"))
    write(app, {"Old JSON/legacy.json": '{"name": "Coffee"}'})
    tally.expect("a changed fixture is generated again", "Coffee" in must(app, "swift", "test"))
    broken = run(write(app, {"fixtures/shop/item/200.new.json": BAD}), "swift", "build", "--build-tests")
    is_refused = broken.returncode != 0 and "(required)" in broken.stdout + broken.stderr
    tally.expect("a new, stale fixture fails the build", is_refused, broken)


def xcode_targets(tally: Tally, work: Path) -> None:
    """The plugin's choices for an Xcode project, which is a folder and lists of files."""
    outline = REPOSITORY / "Sources/StubwrightPlugin/ProjectOutline.swift"
    must(write(work, {"main.swift": XCODE}), "swiftc", "-swift-version", "6", "main.swift", outline, "-o", "xcode")

    def plan(top: Path, folder: str, target: str, *files: str) -> list[str]:
        printed = must(top, work / "xcode", folder, f"{folder}/build/App/plugins", target, *files)
        return printed.replace(f"{top}/", "").splitlines()

    unit, ui, specs, beside = outputs = ["ios/AppTests/A", "ios/AppUITests/B", "ios/Specs/C", "Tests/D"]
    listed = "".join(f"  - {{contract: api.yaml, output: {output}.swift}}\n" for output in outputs)
    litter = ["ios/build/App/log.json", "ios/App.xcodeproj/project.pbxproj", "ios/App/Art.xcassets/Contents.json"]
    files = {"stubwright.yaml": "generate:\n" + listed} | dict.fromkeys(["api.yaml", "ios/part.yaml", *litter], "")
    top = write(work / "a repository", files)
    for target, sources, expected in [
        ("AppTests", ["ios/AppTests/Deep/T.swift", "ios/Shared/A.swift", "ios/Shared/B.swift"], [unit]),
        ("AppUITests", ["ios/AppUITests/T.swift", "ios/AppTests/Helper.swift"], [ui]),
        ("Renamed", ["ios/Specs/A/T.swift", "ios/Specs/B/T.swift", "ios/Shared/A.swift"], [specs]),
        ("ios", ["ios/Specs/T.swift", "ios/AppTests/a.json", "ios/AppTests/b.json"], [specs]),
        ("Outside", ["ios/../Tests/T.swift"], [beside]),
        ("AppTests", [], [unit]),
        ("Other", ["ios/Other/T.swift"], outputs),
    ]:
        lines = plan(top, "ios", target, *sources)
        wanted = [f"output {output}.swift" for output in expected]
        wanted += ["input api.yaml", "input ios/part.yaml", "input stubwright.yaml"]
        tally.expect(f"Xcode target {target} of {sources}", lines == wanted, lines)

    own = "generate: [{output: Own.swift}]\n"
    for place, source in [("ios/AppTests", "ios/AppTests/T.swift"), ("ios", "Tests/T.swift")]:
        lines = plan(
            write(work / place.replace("/", "-"), {f"{place}/stubwright.yaml": own}), "ios", "AppTests", source
        )
        tally.expect(f"Xcode finds the configuration in {place}", lines[0] == f"output {place}/Own.swift", lines)
    lines = plan(write(work / "bare", {"ios/T.swift": ""}), "ios", "AppTests", "ios/T.swift")
    tally.expect("Xcode is told of a missing configuration", lines[0].endswith("run `stubwright init` in ios"), lines)


def pre_commit(tally: Tally, url: str, work: Path, hook: str, path: str) -> None:
    configuration = f"repos:\n  - {{repo: '{url}', rev: 0.0.0, hooks: [{{id: {hook}}}]}}\n"
    app = write(project(work / hook), {".pre-commit-config.yaml": configuration, "-odd.json": "{"})
    commit(app)
    environment = {"PRE_COMMIT_HOME": str(work / "cache"), "PATH": path}
    must(app, sys.executable, "-m", "pre_commit", "install", "--install-hooks", **environment)
    everything = run(app, sys.executable, "-m", "pre_commit", "run", "--all-files", **environment)
    tally.expect(f"{hook}: all files pass", "Passed" in everything.stdout, everything)
    for staged, working in [(BAD, GOOD), ('{"name": "Coffee"}\n', BAD)]:
        must(write(app, {FIXTURE: staged}), "git", "add", "--all")
        outcome = run(write(app, {FIXTURE: working}), "git", "commit", "--message", "Second", **environment)
        holds = "(required)" in outcome.stderr and outcome.returncode != 0 if staged == BAD else outcome.returncode == 0
        tally.expect(f"{hook}: the staged fixture decides", holds, outcome)


def main() -> int:
    usual = ["pre-commit", "make", "plugin", "xcode"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    parser.add_argument(
        "--only", action="append", choices=[*usual, "pre-commit-build"], help="the last takes another release build"
    )
    arguments = parser.parse_args()
    ways, tally = arguments.only or usual, Tally()
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary).resolve()
        url = "" if ways == ["xcode"] else publish(work / "stubwright")
        if "pre-commit" in ways:
            path = f"{arguments.tool.resolve().parent}{os.pathsep}{os.environ['PATH']}"
            pre_commit(tally, url, work, "stubwright-system", path)
        if "pre-commit-build" in ways:
            pre_commit(tally, url, work, "stubwright", os.environ["PATH"])
        if "make" in ways:
            make(tally, url, work)
        if "plugin" in ways:
            plugin(tally, url, work)
        if "xcode" in ways:
            xcode_targets(tally, work / "xcode")
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())

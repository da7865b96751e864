#!/usr/bin/env python3
"""Show which outputs and inputs the plugin picks for an Xcode project, which is a folder and lists of files."""

import sys
import tempfile
from pathlib import Path

from support.tally import REPOSITORY, Tally, must, write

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


def xcode_targets(tally: Tally, work: Path) -> None:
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


def main() -> int:
    tally = Tally()
    with tempfile.TemporaryDirectory() as temporary:
        xcode_targets(tally, Path(temporary).resolve())
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())

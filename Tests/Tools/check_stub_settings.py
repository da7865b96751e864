#!/usr/bin/env python3
"""Show that generated stubs compile without a warning under the settings of users' targets.

One small contract with every kind of member is generated for each back end and access level. The files are type-checked
beside code that imports the same modules plainly, and uses them from `@Test(arguments:)` and off the main actor. This
machine's compiler and Swift 6.0 are each given the settings that they have. Then the file for OHHTTPStubs
is run against the stand-in, which calls it on the session's thread. Last, deliberate slips must each be refused.
"""

import itertools
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from support.generated_stubs import COCOAPODS, SWIFTPM, TESTS, build_stand_in
from support.swift_compiler import MODULES, SWIFT_60, DebugLibrary, build_with_60, require, run
from support.tally import Tally, tool_argument, write

KINDS = {
    "Default": [],
    "Checked": ["--backend", "ohhttpstubs"],
    "Alone": ["--backend", "ohhttpstubs", "--no-check-requests"],
}
LEVELS = ["internal", "package", "public"]
MAIN_ACTOR = ["-default-isolation", "MainActor"]
NETWORKING = "import Foundation\n#if canImport(FoundationNetworking)\nimport FoundationNetworking\n#endif\n"
USE = """
    @Test(arguments: API.getItem.failures + [API.getItem.ok, API.getItem.picture, API.listItems.twoItems])
    func takesAPI(stub: STUB) { #expect(stub.outcome != .status(0), "\\(stub)") }

    nonisolated func usesAPI() -> [STUB] { [API.addItem.status(503, body: ""), API.getItem.failure(.timedOut)] }
"""
USE_CONTRACT = "nonisolated func contractOfAPI() -> APIContract { API.contract }\n"
USE_LIBRARY = """
    nonisolated func registersAPI() -> [String] {
        API.blockUnstubbedRequests()
        var stub = API.getItem.ok
        (stub.headers, stub.body) = ([:], Data())
        _ = HTTPStubs.removeStub(stub.register(delay: 1) { $0.httpBody == nil })
        return API.resetStubs()
    }
"""
DRIVER = """
    import OHHTTPStubs

    let session = HTTPStubs.standInSession()
    Alonepublic.blockUnstubbedRequests()
    Alonepublic.getItem.ok.register { $0.url?.query == nil }
    let (body, _) = try await session.data(from: URL(string: "https://api.store.example/v1/items/7")!)
    let blocked = try? await session.data(from: URL(string: "https://api.store.example/v1/items/newest")!)
    print(body == Alonepublic.getItem.ok.body, blocked == nil, Alonepublic.resetStubs().count)
"""


def upcoming(*features: str) -> list[str]:
    return [word for feature in features for word in ("-enable-upcoming-feature", feature)]


def settings(has_isolation: bool) -> dict[str, list[str]]:
    """Some faults show only with a setting and some only without, so each is on in one row and off in another."""
    strict = upcoming("InternalImportsByDefault", "ExistentialAny", "MemberImportVisibility")
    rows = {"no setting": [], "strict imports": [*strict, "-strict-concurrency=complete"]}
    if has_isolation:
        approachable = upcoming("NonisolatedNonsendingByDefault", "InferIsolatedConformances")
        rows["the main actor"] = MAIN_ACTOR
        rows["all settings"] = rows["strict imports"] + MAIN_ACTOR + approachable
    return rows


def sources(tool: Path, kinds: list[str], folder: Path) -> dict[str, str]:
    """The generated files of these kinds at every access level, and a file that uses them all."""
    files = {}
    uses = (
        NETWORKING + "import OHHTTPStubs\nimport Testing\n" + ("" if kinds == ["Alone"] else "import StubwrightStubs\n")
    )
    for kind in kinds:
        for level in LEVELS:
            name = kind + level
            options = ["--contract", "store", "--type-name", name, "--access", level, *KINDS[kind]]
            require(tool, "generate", "--output", folder / f"{name}.swift", *options, folder=TESTS / "Project")
            files[f"{name}.swift"] = (folder / f"{name}.swift").read_text(encoding="utf-8")
            text = USE + ("" if kind == "Alone" else USE_CONTRACT) + ("" if kind == "Default" else USE_LIBRARY)
            uses += re.sub(r"API\b", name, text.replace("STUB", "Stub" if kind == "Default" else "API.Stub"))
    return files | {"Uses.swift": uses}


@dataclass(frozen=True)
class Compiler:
    name: str
    swiftc: tuple[str, ...]

    def diagnostics(self, files: dict[str, str], flags: list[str]) -> str:
        """Some checks of isolation come after type checking, so this goes on until just before machine code."""
        with tempfile.TemporaryDirectory() as temporary:
            options = ["-emit-sil", "-o", "out.sil", "-wmo", "-module-name", "App", "-package-name", "App"]
            result = run(*self.swiftc, *options, *flags, *files, folder=write(Path(temporary), files))
        return result.output or ("" if result.status == 0 else f"swiftc ended with {result.status}")

    def answer(self, generated: str, pods: Path, flags: list[str]) -> str:
        """What the driver prints, with nothing but the stand-in linked."""
        files = {"main.swift": NETWORKING + DRIVER, "Generated.swift": generated}
        with tempfile.TemporaryDirectory() as temporary:
            folder = write(Path(temporary), files)
            options = ["-wmo", "-swift-version", "6", "-I", str(pods), *flags]
            require(*self.swiftc, *options, *files, pods / "libOHHTTPStubs.a", "-o", "driver", folder=folder)
            return run(*self.swiftc[:-1], "env", "SWIFT_BACKTRACE=enable=no", "./driver", folder=folder).output


def check(compiler: Compiler, linked: dict[str, str], alone: dict[str, str], work: Path, tally: Tally) -> None:
    has_isolation = MAIN_ACTOR[0] in require(*compiler.swiftc, "-help").output
    rows = settings(has_isolation)
    work.mkdir()
    swiftpm = [*build_stand_in(work / "swiftpm", SWIFTPM, compiler.swiftc), "-I", str(MODULES)]
    pods = build_stand_in(work / "pods", COCOAPODS, compiler.swiftc)
    for layout, files, found in [("SwiftPM", linked, swiftpm), ("CocoaPods with no checks", alone, pods)]:
        for mode, (row, flags) in itertools.product(["5", "6"], rows.items()):
            said = compiler.diagnostics(files, ["-swift-version", mode, *flags, *found])
            tally.expect(f"{compiler.name}, mode {mode}, {layout}, {row}: no diagnostic", said == "", said[:3000])

    generated = alone["Alonepublic.swift"]
    said = compiler.answer(generated, work / "pods", MAIN_ACTOR if has_isolation else [])
    tally.expect(f"{compiler.name}: the session's thread can call the closures", said == "true true 1\n", said)

    slips = [
        ("public import", "import", "strict imports"),
        ("any HTTPStubs", "HTTPStubs", "strict imports"),
        ("#if hasFeature(InternalImportsByDefault)", "#if true", "no setting"),
    ]
    if has_isolation:
        slips.append(("nonisolated static", "static", "the main actor"))
        tied = generated.replace("nonisolated static func block", "static func block").replace("{ @Sendable", "{")
        said = compiler.answer(tied, work / "pods", MAIN_ACTOR)
        tally.expect(f"{compiler.name}: a closure on the main actor traps", "true" not in said, said)
    else:
        slips.append(("#if compiler(>=6.2)", "#if true", "no setting"))
    for right, wrong, row in slips:
        slipped = {name: text.replace(right, wrong) for name, text in alone.items()}
        said = compiler.diagnostics(slipped, ["-swift-version", "6", *rows[row], *pods])
        tally.expect(f"{compiler.name}: {wrong!r} for {right!r} is caught under {row}", said != "")


def main() -> int:
    tool = tool_argument(__doc__)
    DebugLibrary.build()
    compilers = [Compiler("this compiler", ("swiftc",))]
    if sys.platform == "linux":
        build_with_60()
        compilers.append(Compiler("Swift 6.0", (*SWIFT_60, "swiftc")))
    tally = Tally()
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary).resolve()
        linked, alone = sources(tool, ["Default", "Checked"], work), sources(tool, ["Alone"], work)
        for number, compiler in enumerate(compilers):
            check(compiler, linked, alone, work / str(number), tally)
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())

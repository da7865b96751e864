#!/usr/bin/env python3
"""Compile the package as macOS and iOS would, as far as Linux can, and fail if any branch of an #if is left unseen.

A module that needs only the standard library and the C library is compiled for the oldest macOS, and for the oldest
iOS if a library product has it. The others are compiled for Linux with Apple's branches, by Swift 6.0 too, and their
symbols are searched for what those systems lack. Each check is first given slips that it must catch.
"""

import re
import sys
import tempfile
from pathlib import Path

from support import swift_symbols
from support.apple_sdk import PLUGIN_FLAGS, Setting, real_target, swapped_conditions
from support.swift_branches import Branches, marks_in, without_marks
from support.swift_compiler import BUILD_DEBUG, MODULES, SWIFT_60, build_with_60, misjudged_lines, require, run
from support.swift_package import Target, package
from support.tally import Tally, write

# One object for each source, in the current folder. In a job of its own for the module, Swift 6.0 crashes on the marks.
OBJECTS = ("-c", "-num-threads", "1", "-no-emit-module-separately-wmo")
SLIPS = {
    "Availability": """\
#if canImport(Darwin)
import Darwin
struct Fault: Error {}
func sleep() async throws { try await Task.sleep(nanoseconds: 1) }
func sleepLonger() async throws { try await Task.sleep(for: .seconds(1)) }  // slip
func wide(_ number: Int) -> String { String(Int128(number)) }  // slip
func search(_ text: String) -> Bool { text.firstRange(of: "ab") != nil }  // slip
func work() -> Any { [() throws(Fault) -> Void]() }  // slip
func numbers(_ value: Any) -> Bool { value is any Collection<Int> }  // slip
func changed(_ status: stat) -> timespec { status.st_mtimespec }
func changedOnLinux(_ status: stat) -> timespec { status.st_mtim }  // slip
func actions() -> posix_spawn_file_actions_t { posix_spawn_file_actions_t() }  // slip
func queue() -> Int32 { mkfifoat(0, "queue", 0) }  // slip
#endif
""",
    "Branches": """\
import Foundation
#if canImport(ObjectiveC)
func name() -> Selector { NSSelectorFromString("session") }
func method() -> Method { class_getClassMethod(URLSession.self, name()) }  // slip
#endif
#if !canImport(FoundationNetworking)
func make(_ type: URLProtocol.Type, _ request: URLRequest) -> URLProtocol {
    type.init(request: request, cachedResponse: nil, client: nil)  // slip
}
#endif
""",
    "Unseen": """\
#if os(Windows)
#else
#endif
let text: String = \"""
    #if os(Android)
    \"""
""",
    "Symbols": swift_symbols.SLIPS,
}


class Check:
    def __init__(self, scratch: Path) -> None:
        self.scratch = write(scratch, {f"{name}.swift": text for name, text in SLIPS.items()})
        self.slips = {name: Target(name, scratch, [scratch / f"{name}.swift"]) for name in SLIPS}
        self.targets = [target for target in package().targets.values() if target.sources]
        sources = [path for target in [*self.targets, *self.slips.values()] for path in target.sources]
        self.branches = Branches(sources, scratch)
        self.seen: set[str] = set()
        self.tally = Tally()

    def compile(self, target: Target, setting: Setting, *action: str) -> str:
        """Compiles a marked copy, and gives the errors and warnings other than the marks."""
        folder = setting.folder / target.name
        copies = {path.name: self.branches.marked(path, setting.condition, setting.code) for path in target.sources}
        write(folder, copies)
        flags: list[str | Path] = ["-module-name", target.name, "-package-name", package().identity]
        flags += ["-swift-version", "6", "-enable-testing", "-I", setting.folder, "-diagnostic-style", "llvm"]
        flags += PLUGIN_FLAGS if target.kind == "plugin" else []
        flags += [] if "main.swift" in copies else ["-parse-as-library"]
        module: list[str | Path] = ["-emit-module", "-emit-module-path", setting.folder / f"{target.name}.swiftmodule"]
        flags += ["-typecheck"] if target.kind == "test" else [*action, *module]
        for name in target.dependencies:
            if package().targets[name].kind == "system-target":
                flags += ["-I", package().targets[name].folder]
        result = run(*setting.swiftc, "-wmo", *flags, *copies, folder=folder)
        self.seen |= marks_in(result.output)
        faults = re.findall(r"(?m)^(?:\S.*?: )?(?:error|warning): .*", without_marks(result.output))
        return "\n".join(dict.fromkeys(faults)) or (result.output[-3000:] if result.status else "")

    def expect_compiles(self, target: Target, setting: Setting, *action: str) -> None:
        faults = self.compile(target, setting, *action)
        self.tally.expect(f"{target.name} compiles for {setting.name}", not faults, faults)

    def expect_caught(self, slips: str, setting: Setting, *action: str) -> None:
        faults = self.compile(self.slips[slips], setting, *action)
        wrong = misjudged_lines(SLIPS[slips], faults)
        self.tally.expect(f"only the slips are refused for {setting.name}", not wrong, "\n".join([*wrong, faults]))

    def without_foundation(self) -> list[Target]:
        """Nor anything else that only Linux's toolchain has here, such as the test frameworks."""
        known = {"Glibc", *(name for name, target in package().targets.items() if not target.sources)}
        for target in self.targets:
            if target.is_in_product:
                imports = require(
                    "swiftc", "-frontend", "-emit-imported-modules", "-module-name", target.name, *target.sources
                ).output.split()
                known |= {target.name} if known.issuperset(imports) else set()
        return [target for target in self.targets if target.name in known]

    def check_real_target(self, system: str, targets: list[Target]) -> None:
        setting = real_target(system, self.scratch / system)
        self.expect_caught("Availability", setting)
        for target in targets:
            self.expect_compiles(target, setting)

    def check_swapped(self, system: str, targets: list[Target], compiler: tuple[str, ...] = ()) -> Setting:
        setting = swapped_conditions(system, self.scratch / f"{system}-branches-{len(compiler)}", compiler)
        self.expect_caught("Branches", setting, *OBJECTS)
        for target in targets:
            self.expect_compiles(target, setting, *OBJECTS)
        return setting

    def check_symbols(self, targets: list[Target], setting: Setting) -> None:
        interface = swift_symbols.toolchain_interface()
        slips = self.slips["Symbols"]
        self.expect_compiles(slips, setting, *OBJECTS)

        def too_new(target: Target) -> dict[str, str]:
            objects = sorted((setting.folder / target.name).glob("*.o"))
            return swift_symbols.too_new(objects, interface) if objects else {"no object was made": target.name}

        missed = set(swift_symbols.CAUGHT) - set(too_new(slips))
        self.tally.expect("each slip is found among the symbols", not missed, missed)
        for target in targets:
            uses = "\n".join(f"{what}\n  {place}" for what, place in too_new(target).items())
            self.tally.expect(f"{target.name} uses nothing too new", not uses, uses)

    def check_all_are_seen(self) -> None:
        """The builds for Linux compile the real sources, so the directives alone show which branches they take."""
        sources = [path for target in self.targets if target.is_in_product for path in target.sources]
        [slip] = self.slips["Unseen"].sources
        outline = "\n".join(self.branches.marked(path, code=lambda _: "") for path in [*sources, slip])
        write(self.scratch, {"Outline.swift": outline})
        for compiler in [(), SWIFT_60]:
            output = require(*compiler, "swiftc", "-typecheck", "-I", MODULES, self.scratch / "Outline.swift").output
            self.seen |= marks_in(output)
        unseen = [branch for branch in self.branches.of([slip]) if branch not in self.seen]
        self.tally.expect("a branch for another system is unseen, and no other", unseen == [f"{slip}:1"], unseen)
        branches = self.branches.of(sources)
        unseen = [branch for branch in branches if branch not in self.seen]
        self.tally.expect("a compiler has seen each branch of the products", not unseen, "\n".join(unseen))
        print(f"{len(branches) - len(unseen)} of the products' {len(branches)} branches were compiled")


def main() -> int:
    require(*BUILD_DEBUG)
    build_with_60()
    with tempfile.TemporaryDirectory() as scratch:
        check = Check(Path(scratch))
        plain = check.without_foundation()
        check.check_real_target("macos", plain)
        check.check_real_target("ios", [target for target in plain if target.is_in_library])

        others = [target for target in check.targets if target not in plain and target.kind != "test"]
        libraries = [target for target in others if target.is_in_library]
        tests = [target for target in check.targets if target.kind == "test" and check.branches.of(target.sources)]
        check.check_symbols(libraries, check.check_swapped("macos", others + tests))
        check.check_swapped("macos", [target for target in others if target.is_in_product], SWIFT_60)
        if any(re.search(r"os\((iOS|macOS)\)", path.read_text()) for target in libraries for path in target.sources):
            check.check_symbols(libraries, check.check_swapped("ios", libraries))
        check.check_all_are_seen()
        return check.tally.finish()


if __name__ == "__main__":
    sys.exit(main())

"""Two ways to compile on Linux what only Apple's systems compile. Neither makes anything that can be run."""

import importlib.metadata
import os
import platform
import re
from dataclasses import dataclass
from pathlib import Path

from support.swift_compiler import MODULES, require
from support.swift_interface import interface_file, resource_folder
from support.swift_package import package
from support.tally import REPOSITORY

STAND_INS = REPOSITORY / "Tests/Tools/StandIns"
# What of PackagePlugin is available depends on the tools version.
PLUGIN_FLAGS = ("-package-description-version", "6.0")


@dataclass(frozen=True)
class Setting:
    """How to compile, and where the modules go."""

    name: str
    folder: Path
    swiftc: tuple[str | Path, ...]
    # The conditions whose values are not the compiler's own.
    conditions: dict[str, bool]

    def condition(self, line: str) -> str:
        for test, holds in self.conditions.items():
            line = line.replace(test, "true" if holds else "false")
        return line

    def code(self, line: str) -> str:
        if not self.conditions:
            return line
        # Without Objective-C, the compiler lets no object cross to C or to a block.
        line = line.replace("@convention(c)", "@Sendable").replace("@convention(block)", "")
        return re.sub(r"^([\w@ ]*\bimport) (Foundation|Darwin|ObjectiveC)$", r"\1 AppleFoundation", line)


def real_target(system: str, folder: Path) -> Setting:
    """The compiler's own checks for the oldest version of `system`, with Apple's C headers, but without Foundation.

    The standard library is compiled again from its interface for Linux, which has Apple's availability marks.
    """
    processor = platform.machine().replace("aarch64", "arm64")
    suffix, libraries = ("-simulator", "iphonesimulator") if system == "ios" else ("", "macosx")
    version = package().platforms[system]
    triple = f"{processor}-apple-{system}{version}{suffix}"
    resources, sdk = folder / "swift", folder / "sdk"
    (resources / libraries).mkdir(parents=True)
    for name in ("shims", "clang"):
        (resources / name).symlink_to(resource_folder() / name)
    (sdk / "usr").mkdir(parents=True)
    headers = importlib.metadata.distribution("ziglang").locate_file("ziglang/lib/libc/include/any-darwin-any")
    (sdk / "usr/include").symlink_to(str(headers))

    frontend: list[str | Path] = ["swiftc", "-frontend", "-target", triple, "-disable-objc-interop", "-sdk", sdk]
    frontend += ["-resource-dir", resources, "-I", STAND_INS / "Darwin", "-module-cache-path", folder / "cache"]

    def output(module: str) -> list[str | Path]:
        (resources / libraries / f"{module}.swiftmodule").mkdir()
        file = f"{module}.swiftmodule/{processor}-apple-{system}{suffix}.swiftmodule"
        return ["-module-name", module, "-o", resources / libraries / file]

    for module in ("Swift", "_Concurrency", "_StringProcessing"):
        # A function that is deployed back needs a body, which Linux's interface leaves out.
        text = re.sub(r"(?m)^ *@backDeployed.*\n", "", interface_file(module).read_text())
        own_flags = f"-target {triple} -disable-availability-checking -experimental-skip-all-function-bodies"
        (folder / f"{module}.swiftinterface").write_text(re.sub(r"-target \S+", own_flags, text, count=1))
        interface = ["-compile-module-from-interface", "-parse-stdlib", f"{module}.swiftinterface"]
        require(*frontend, *interface, *output(module), folder=folder)
    for module, source in (("SwiftOnoneSupport", Path(os.devnull)), ("Darwin", STAND_INS / "Darwin/Darwin.swift")):
        require(*frontend, "-emit-module", "-parse-as-library", "-O", source, *output(module))

    # The headers of libyaml and OpenSSL are the same everywhere.
    for includes in ("/usr/include", f"/usr/include/{platform.machine()}-linux-gnu"):
        frontend += ["-Xcc", f"-idirafter{includes}"]
    return Setting(f"{system} {version}", folder, tuple(frontend), {})


def swapped_conditions(system: str, folder: Path, compiler: tuple[str, ...]) -> Setting:
    """A build for Linux that takes the branches of `system`, against stand-ins for Apple's modules."""
    folder.mkdir()
    swiftc: tuple[str | Path, ...] = (*compiler, "swiftc", "-I", folder, "-I", MODULES)
    manager = require(*compiler, "sh", "-c", 'dirname "$(realpath "$(command -v swiftc)")"').output.strip()
    swiftc += ("-I", Path(manager, "../lib/swift/pm/PluginAPI"))
    stand_ins = {"AppleFoundation": sorted((STAND_INS / "AppleFoundation").glob("*.swift"))}
    stand_ins |= {path.stem: [path] for path in STAND_INS.glob("*.swift")}
    for module, sources in stand_ins.items():
        require(*swiftc, "-emit-module", "-wmo", "-module-name", module, *PLUGIN_FLAGS, *sources, folder=folder)
    conditions = {
        "canImport(Darwin)": True,
        "canImport(ObjectiveC)": True,
        "canImport(FoundationNetworking)": False,
        "canImport(Glibc)": False,
        "os(Linux)": False,
        "os(macOS)": system == "macos",
        "os(iOS)": system == "ios",
    }
    return Setting(f"the branches of {system}{' with Swift 6.0' if compiler else ''}", folder, swiftc, conditions)

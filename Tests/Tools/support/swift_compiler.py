"""Runs swiftc, this machine's or that of Swift 6.0, against the debug modules that SwiftPM has built."""

import functools
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from support.swift_package import package
from support.tally import REPOSITORY

SWIFT_FLAGS = os.environ.get("SWIFT_FLAGS", "").split()
# The debug modules. Each compiler finds its own there.
MODULES = REPOSITORY / ".build/debug/Modules"
# Put before a command, this runs it with Swift 6.0: `run(*SWIFT_60, "swiftc", …)`. It needs root on Linux.
SWIFT_60 = ("bash", str(REPOSITORY / "Tests/Tools/shell/swift60.sh"))
# Builds every module and its tests. `--build-tests` would compile the tool and its modules again, for the plugin.
BUILD_DEBUG = ("swift", "build", "--product", "StubwrightPackageTests", *SWIFT_FLAGS)


@dataclass(frozen=True)
class Run:
    status: int
    output: str
    cpu_seconds: float


def run(*command: str | Path, folder: Path = REPOSITORY) -> Run:
    """Runs a command to its end. The time is that of the process and its children, whatever else the machine does."""
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        return Run(process.returncode, log.read().decode(errors="replace"), usage.ru_utime + usage.ru_stime)


def require(*command: str | Path, folder: Path = REPOSITORY) -> Run:
    result = run(*command, folder=folder)
    if result.status != 0:
        raise SystemExit(f"error: {' '.join(map(str, command))[:300]} failed:\n{result.output[-3000:]}")
    return result


@functools.cache
def build_with_60() -> None:
    """After `make swift60`, there is nothing left to build."""
    if (result := run(*SWIFT_60, *BUILD_DEBUG)).status != 0:
        # A crash prints its cause first, then pages of addresses.
        causes = re.findall(r"(?m)^(?:.*(?:error:|Assertion).*|\d+\.\tWhile .*)", result.output)
        raise SystemExit("\n".join(["error: Swift 6.0 cannot build the package:", *dict.fromkeys(causes)]))


def misjudged_lines(source: str, output: str) -> list[str]:
    """The lines that end in `// slip` and got no error in the compiler's output, and the others that got one."""
    refused = {int(line) for line in re.findall(r"(?m)^\S.*?\.swift:(\d+):\d+: error: ", output)}
    return [
        line for number, line in enumerate(source.splitlines(), 1) if line.endswith("// slip") != (number in refused)
    ]


@dataclass(frozen=True)
class DebugLibrary:
    """StubwrightStubs as `swift test` builds it. After `make test`, there is nothing left to build."""

    imports: list[str]
    objects: list[Path]

    @staticmethod
    def build() -> "DebugLibrary":
        library = package().targets["StubwrightStubs"]
        require("swift", "build", "--target", library.name, *SWIFT_FLAGS)
        # By source file, since the object of a file that was deleted stays behind.
        objects = [
            MODULES.parent / f"{name}.build/{source.name}.o"
            for name in (library.name, *library.dependencies)
            for source in package().targets[name].sources
        ]
        return DebugLibrary(["-I", str(MODULES)], objects)

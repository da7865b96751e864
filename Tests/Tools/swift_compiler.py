"""Runs swiftc on generated files, against the debug modules that SwiftPM has built."""

import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
# What a test bundle links. The first depends on all the others.
LIBRARIES = [
    "StubwrightStubs",
    "StubwrightResponder",
    "StubwrightSampling",
    "StubwrightContract",
    "StubwrightSchema",
    "StubwrightHTTP",
    "StubwrightDocument",
]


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


def corpus_folder() -> Path:
    corpus = Path(os.environ.get("SHARED", REPOSITORY.parent / "shared")).resolve() / "corpus"
    if not (corpus / "descriptions.txt").is_file():
        raise SystemExit(
            f"error: there is no {corpus / 'descriptions.txt'}: set SHARED to the folder that holds corpus/"
        )
    return corpus


@dataclass(frozen=True)
class DebugLibrary:
    """StubwrightStubs as `swift test` builds it. After `make test`, there is nothing left to build."""

    imports: list[str]
    objects: list[Path]

    @staticmethod
    def build() -> "DebugLibrary":
        require("swift", "build", "--target", LIBRARIES[0], *os.environ.get("SWIFT_FLAGS", "").split())
        products = REPOSITORY / ".build/debug"
        # By source file, since the object of a file that was deleted stays behind.
        objects = [
            products / f"{library}.build/{source.name}.o"
            for library in LIBRARIES
            for source in sorted((REPOSITORY / "Sources" / library).rglob("*.swift"))
        ]
        return DebugLibrary(["-I", str(products / "Modules")], objects)

"""Generates stubs and compiles them, against the debug libraries and a stand-in for OHHTTPStubs."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support.swift_compiler import DebugLibrary, require, run
from support.tally import REPOSITORY, Tally

TESTS = REPOSITORY / "Tests/StubwrightCodegenTests"
BACKENDS = ["urlprotocol", "ohhttpstubs"]
# The stand-in's modules and their files, as each package manager has the library's.
SWIFTPM = {"OHHTTPStubs": ["OHHTTPStubs"], "OHHTTPStubsSwift": ["OHHTTPStubsSwift"]}
COCOAPODS = {"OHHTTPStubs": ["OHHTTPStubs", "OHHTTPStubsSwift"]}


def build_stand_in(folder: Path, modules: dict[str, list[str]], swiftc: tuple[str, ...] = ("swiftc",)) -> list[str]:
    """Builds each module from the stand-in's files of these names. Returns the flags that import and link them."""
    folder.mkdir()
    for module, names in modules.items():
        sources = [TESTS / f"StandIn/{name}.swift" for name in names]
        require(*swiftc, "-emit-module", "-emit-library", "-static", "-module-name", module, *sources, folder=folder)
    return ["-I", str(folder)]


def type_check(files: list[Path], flags: list[str]) -> dict[Path, str | None]:
    """What the compiler says about each file. A failure that names none counts against all."""
    result = run("swiftc", "-typecheck", "-wmo", "-swift-version", "6", "-package-name", "App", *flags, *files)
    said = {file: [line for line in result.output.splitlines() if line.startswith(f"{file}:")] for file in files}
    if (result.status != 0 or result.output) and not any(said.values()):
        return dict.fromkeys(files, result.output or f"swiftc ended with {result.status}")
    return {file: "\n".join(lines) or None for file, lines in said.items()}


def generate_and_compile(tool: Path, contracts: list[Path], work: Path, tally: Tally) -> dict[str, dict[Path, Path]]:
    """Expects no diagnostic for any contract's stubs. Returns, for each back end, each file with its contract."""
    flags = build_stand_in(work / "swiftpm", SWIFTPM) + DebugLibrary.build().imports
    files: dict[str, dict[Path, Path]] = {backend: {} for backend in BACKENDS}
    with ThreadPoolExecutor(2) as pool:
        commands = {}
        for number, contract in enumerate(contracts):
            for backend in BACKENDS:
                file = work / f"{backend}{number}.swift"
                command = ["generate", "--contract", str(contract), "--output", str(file), "--backend", backend]
                command += ["--type-name", f"API{number}", "--access", ["internal", "package", "public"][number % 3]]
                commands[contract, backend, file] = pool.submit(run, tool, *command, folder=work)
        for (contract, backend, file), future in commands.items():
            result = future.result()
            tally.expect(f"{contract} gives stubs for {backend}", result.status == 0, result.output[:1500])
            if result.status == 0:
                files[backend][file] = contract
        builds = {backend: pool.submit(type_check, list(files[backend]), flags) for backend in BACKENDS}
    for backend, build in builds.items():
        for file, problem in build.result().items():
            tally.expect(f"{files[backend][file]} compiles for {backend}", problem is None, (problem or "")[:1500])
    return files

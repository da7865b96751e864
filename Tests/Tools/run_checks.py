#!/usr/bin/env python3
"""Run the project's checks, two at a time, and print the time of each and what was left out.

In this folder, check_* scripts try the tool or the package as a user would, compare_* scripts hold the tool to an
independent implementation, and corpus_* scripts need the test data.
"""

import argparse
import os
import sys
import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

from support import corpus
from support.swift_compiler import run
from support.tally import REPOSITORY

# A release build and most scripts keep one core busy, and the rest no more than two.
LANES = 2
TOOLS = REPOSITORY / "Tests/Tools"
PYTHON = REPOSITORY / ".build/venv/bin/python"
# The one release build is that of check_install, which leaves its tool here for the steps after it.
INSTALLED_TOOL = REPOSITORY / ".build/installed/stubwright"
INSTALL = "check_install"


@dataclass(frozen=True)
class Step:
    name: str
    commands: list[list[str | Path]]
    # The steps that must have passed, if they are in the run.
    needs: tuple[str, ...] = ()
    needs_data: bool = False
    needs_linux: bool = False

    @property
    def lack(self) -> str | None:
        """Why the step cannot run here."""
        if self.needs_data and not corpus.is_expected():
            return f"there is no test data in {corpus.shared_folder()} (SHARED names another folder)"
        return "this is not Linux" if self.needs_linux and sys.platform != "linux" else None


@dataclass(frozen=True)
class Result:
    verdict: str
    output: str = ""
    seconds: float = 0
    cpu_seconds: float = 0


def all_steps(tool: Path) -> list[Step]:
    """Each comes after those that it needs. Long ones come early, so that no core is idle at the end."""

    def make(target: str, *needs: str, needs_linux: bool = False) -> Step:
        return Step(target, [["make", target]], needs, needs_linux=needs_linux)

    def script(name: str, *needs: str, needs_linux: bool = False) -> Step:
        command: list[str | Path] = [PYTHON, TOOLS / f"{name}.py", tool]
        return Step(name, [command], ("python", INSTALL, *needs), name.startswith("corpus_"), needs_linux)

    def shared(name: str, *commands: list[str | Path]) -> Step:
        """The runners that come with the test data."""
        whole = [[PYTHON, corpus.shared_folder() / "tools" / runner, *rest] for runner, *rest in commands]
        return Step(name, whole, ("python", INSTALL), needs_data=True)

    encrypted = REPOSITORY / ".build/encrypted-cases"
    encrypted_cases = shared(
        "shared_encrypted_cases",
        ["encrypted_cases.py", encrypted],
        ["conformance.py", tool, "cases", "--cases", encrypted],
    )
    encrypted_cases.commands.insert(0, ["rm", "-rf", encrypted])
    return [
        make("swift60", needs_linux=True),
        make("python"),
        make("lint", "python"),
        Step(INSTALL, [[sys.executable, TOOLS / f"{INSTALL}.py", "--keep", INSTALLED_TOOL]]),
        make("debug"),
        # Some tests have deadlines, so they go before the step beside them. Without root, `nice` only warns.
        Step("test", [["nice", "-n", "-5", "make", "test"]], ("debug",)),
        make("apple", "python", "debug", "swift60", needs_linux=True),
        script("check_outside_package"),
        script("check_stub_settings", "debug", "swift60"),
        script("corpus_sample_bodies"),
        script("corpus_generate_stubs", "debug"),
        script("corpus_serve_operations"),
        shared("shared_contract_edits", ["contract_edits.py", tool]),
        shared("shared_conformance", ["conformance.py", tool]),
        script("check_serve_with_schemathesis"),
        script("compare_diff_with_jsonschema"),
        script("corpus_infer_import_init"),
        script("corpus_route_operations"),
        script("compare_validate_with_jsonschema"),
        script("corpus_mutate_schema_suite"),
        script("compare_patterns_with_node"),
        script("check_stub_names", "debug"),
        script("check_memory_limit", needs_linux=True),
        script("check_release_scripts"),
        script("check_pre_commit_hook"),
        Step("check_xcode_plugin", [[sys.executable, TOOLS / "check_xcode_plugin.py"]]),
        script("check_verify_tls"),
        script("compare_reports_with_parsers"),
        script("corpus_lint_payloads"),
        shared("shared_scenarios", ["scenarios.py", tool]),
        encrypted_cases,
    ]


def forgotten_scripts(steps: list[Step]) -> list[str]:
    names = {step.name for step in steps} | {f"check_{step.name}" for step in steps} | {Path(__file__).stem}
    return sorted(path.name for path in TOOLS.glob("*.py") if path.stem not in names)


def perform(step: Step) -> Result:
    started, output, cpu_seconds, verdict = time.monotonic(), "", 0.0, "passed"
    for command in step.commands:
        done = run(*command)
        output, cpu_seconds = output + done.output, cpu_seconds + done.cpu_seconds
        if done.status != 0:
            verdict = "FAILED"
            break
    return Result(verdict, output, time.monotonic() - started, cpu_seconds)


def perform_all(steps: list[Step]) -> dict[str, Result]:
    """A step's output is printed whole when it ends. A failure stops only the steps that need that one."""
    names, waiting = {step.name for step in steps}, list(steps)
    results: dict[str, Result] = {}
    running: dict[Future[Result], Step] = {}
    with ThreadPoolExecutor(LANES) as pool:
        while waiting or running:
            for step in list(waiting):
                needs = [name for name in step.needs if name in names]
                if failed := [name for name in needs if name in results and results[name].verdict != "passed"]:
                    results[step.name] = Result(f"NOT RUN, for want of {failed[0]}")
                    waiting.remove(step)
                elif len(running) < LANES and all(name in results for name in needs):
                    print(f"--- {step.name} has started", flush=True)
                    running[pool.submit(perform, step)] = step
                    waiting.remove(step)
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                name = running.pop(future).name
                result = results[name] = future.result()
                print(f"=== {name} {result.verdict} in {result.seconds:.0f} s\n{result.output}", flush=True)
    return results


def summarize(steps: list[Step], results: dict[str, Result], seconds: float) -> None:
    rows = [(step.name, results[step.name]) for step in steps if step.name in results]
    passed = sum(result.verdict == "passed" for _, result in rows)
    whole = Result(f"{passed} of {len(rows)} steps passed", "", seconds, sum(result.cpu_seconds for _, result in rows))
    print(f"{'Step':34}{'Seconds':>8}{'CPU':>7}")
    for name, result in [*rows, ("all", whole)]:
        print(f"{name:34}{result.seconds:8.0f}{result.cpu_seconds:7.0f}  {result.verdict}")
    for lack in dict.fromkeys(step.lack for step in steps if step.lack):
        print(f"\nLeft out, since {lack}:", *(step.name for step in steps if step.lack == lack), sep="\n  ")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="STEP", help="only these, with the tool of an earlier run")
    parser.add_argument("--tool", type=Path, help="try this tool, in the steps that take one, and install none")
    options = parser.parse_args()
    if os.environ.get("SHARED"):
        # The steps start in other folders.
        os.environ["SHARED"] = str(corpus.shared_folder())
    steps = all_steps((options.tool or INSTALLED_TOOL).resolve())
    if forgotten := forgotten_scripts(steps):
        parser.error(f"no step runs {', '.join(forgotten)}")
    if unknown := set(options.names) - {step.name for step in steps}:
        parser.error(f"there is no step {min(unknown)}; there are {', '.join(step.name for step in steps)}")
    if options.names or options.tool:
        names = set(options.names) or {step.name for step in steps if INSTALL in step.needs}
        # A script builds the modules that it needs, but cannot make its own environment or its tool.
        missing = {"python"} | (set() if options.tool or INSTALLED_TOOL.exists() else {INSTALL})
        names |= missing.intersection(need for step in steps if step.name in names for need in step.needs)
        steps = [step for step in steps if step.name in names]
    started = time.monotonic()
    results = perform_all([step for step in steps if not step.lack])
    summarize(steps, results, time.monotonic() - started)
    return 0 if all(result.verdict == "passed" for result in results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())

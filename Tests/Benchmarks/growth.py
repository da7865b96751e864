#!/usr/bin/env python3
"""Run commands on an input and on one ten times its size, and compare their CPU time and peak memory.

Ten times the input may cost 15 times as much. The rows are in growth_rows/. Needs GNU time.
"""

import argparse
import importlib
import json
import os
import pkgutil
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import growth_rows
from growth_rows import Files, Row

LIMIT = 15
MOST_CPU_SECONDS = 60
GNU_TIME = shutil.which("gtime") or "time"


@dataclass
class Cost:
    milliseconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.milliseconds:,.0f} ms, {self.megabytes:.0f} MB"


class WrongRunError(Exception):
    """The command did not do the row's work, so its cost means nothing."""


def write(files: Files, folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content, indent=1)
        (folder / name).write_text(text, encoding="utf-8")


def run(tool: Path, row: Row, files: Files) -> Cost:
    """In a new folder each time, since some commands write files."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as notes:
        write(files, Path(scratch))
        memory, log = Path(notes, "memory"), Path(notes, "log")
        # GNU time counts hundredths of a second, and a child of this process would start with this process's memory.
        measured = [GNU_TIME, "-o", str(memory), "-f", "%M", str(tool)]
        limited = ["sh", "-c", f'ulimit -t {MOST_CPU_SECONDS} && exec "$@"', "sh"]
        with log.open("wb") as output:
            child = subprocess.Popen(
                limited + measured + shlex.split(row.command), cwd=scratch, stdout=output, stderr=output
            )
            _, ending, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(ending)
        printed = log.read_text(encoding="utf-8", errors="replace")
        if child.returncode != row.status or row.prints not in printed:
            raise WrongRunError(f"status {child.returncode}, after {printed[-200:]!r}")
        return Cost(1000 * (usage.ru_utime + usage.ru_stime), int(memory.read_text().split()[-1]) / 1024)


def costs(tool: Path, row: Row, size: int, runs: int) -> tuple[Cost, Cost]:
    """At the size and at ten times it. The machine's speed varies, so each pair runs back to back, and the pair with the
    median ratio counts.
    """
    small, large = row.make(size), row.make(10 * size)
    pairs = [(run(tool, row, small), run(tool, row, large)) for _ in range(runs)]
    return sorted(pairs, key=lambda pair: pair[1].milliseconds / pair[0].milliseconds)[runs // 2]


def measure(tool: Path, row: Row, size: int, runs: int) -> bool:
    title = f"| {row.title} | `{row.command.split()[0]}` | {size:,}"
    try:
        small, large = costs(tool, row, size, runs)
    except WrongRunError as error:
        print(f"{title} | FAILED with {error} |", flush=True)
        return False
    time, memory = large.milliseconds / small.milliseconds, large.megabytes / small.megabytes
    holds = max(time, memory) <= LIMIT
    print(f"{title} | {small} | {large} | {time:.1f}x, {memory:.1f}x{'' if holds else ' FAILED'} |", flush=True)
    return holds


def all_rows() -> list[Row]:
    names = [module.name for module in pkgutil.iter_modules(growth_rows.__path__)]
    return [row for name in names for row in importlib.import_module(f"growth_rows.{name}").ROWS]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tool", type=Path)
    parser.add_argument("--only", default="", help="only the rows with this text in their title")
    parser.add_argument("--shrink", type=int, default=1, help="divides the sizes, for a debug build")
    parser.add_argument("--runs", type=int, default=5, help="of each size")
    parser.add_argument("--write", type=Path, metavar="FOLDER", help="only write the larger input there, to profile it")
    options = parser.parse_args()
    rows = [row for row in all_rows() if options.only in row.title]
    if not rows:
        parser.error(f"no row has {options.only!r} in its title")
    if options.write:
        write(rows[0].make(10 * rows[0].size // options.shrink), options.write)
        print(f"cd {options.write} && stubwright {rows[0].command}")
        return 0
    print("| Input | Command | n | At n | At 10 n | Growth |\n| --- | --- | --- | --- | --- | --- |")
    verdicts = [measure(options.tool.resolve(), row, max(1, row.size // options.shrink), options.runs) for row in rows]
    print(f"{sum(verdicts)} passed, {verdicts.count(False)} failed")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Time `lint --staged` of one changed fixture against a full `check`, in a project of 5,000."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import Job, alternate, checking


def git(project: Path, *words: str) -> None:
    settings = ["-c", "user.name=Tests", "-c", "user.email=tests@stubwright.example", "-c", "gc.auto=0"]
    Job(["git", *settings, *words], project).run()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    parser.add_argument("--runs", type=int, default=100)
    arguments = parser.parse_args()
    tool = str(arguments.tool.resolve())
    os.environ["GIT_CONFIG_GLOBAL"] = os.devnull

    with tempfile.TemporaryDirectory() as temporary:
        subprocess.run([sys.executable, Path(__file__).with_name("workloads.py"), temporary], check=True)
        project = Path(temporary) / "many"
        git(project, "init", "--quiet")
        git(project, "add", "--all")
        git(project, "commit", "--quiet", "--message", "First")
        fixtures = sorted(project.glob("fixtures/**/*.json"))
        changed, staged = fixtures[len(fixtures) // 2], [tool, "lint", "--staged"]
        original = changed.read_bytes()

        # A run that looked at nothing would be quick too.
        changed.write_text("{}")
        git(project, "add", "--all")
        Job(staged, project, status=1).run()
        changed.write_bytes(original + b"\n")
        git(project, "add", "--all")
        os.sync()
        hook, full = alternate([Job(staged, project), checking(tool, project)], arguments.runs)

    print("\n| Project | `lint --staged` | `check` | Ratio |\n| --- | --- | --- | --- |")
    print(f"| {len(fixtures):,} fixtures, one changed | {hook:.1f} ms | {full:.1f} ms | {hook / full:.3f} |")


if __name__ == "__main__":
    main()

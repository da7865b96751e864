#!/usr/bin/env python3
"""Install a hook of .pre-commit-hooks.yaml from a git URL with pre-commit, and commit through it."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from support.tally import BAD, FIXTURE, GOOD, TAG, Tally, commit, must, project, publish, run, write


def pre_commit(tally: Tally, url: str, work: Path, hook: str, path: str) -> None:
    configuration = f"repos:\n  - {{repo: '{url}', rev: {TAG}, hooks: [{{id: {hook}}}]}}\n"
    app = write(project(work / hook), {".pre-commit-config.yaml": configuration, "-odd.json": "{"})
    commit(app)
    environment = {"PRE_COMMIT_HOME": str(work / "cache"), "PATH": path}
    must(app, sys.executable, "-m", "pre_commit", "install", "--install-hooks", **environment)
    everything = run(app, sys.executable, "-m", "pre_commit", "run", "--all-files", **environment)
    tally.expect(f"{hook}: all files pass", "Passed" in everything.stdout, everything)
    for staged, working in [(BAD, GOOD), ('{"name": "Coffee"}\n', BAD)]:
        must(write(app, {FIXTURE: staged}), "git", "add", "--all")
        outcome = run(write(app, {FIXTURE: working}), "git", "commit", "--message", "Second", **environment)
        holds = "(required)" in outcome.stderr and outcome.returncode != 0 if staged == BAD else outcome.returncode == 0
        tally.expect(f"{hook}: the staged fixture decides", holds, outcome)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    parser.add_argument("--build", action="store_true", help="also try the hook that makes a release build of its own")
    options, tally = parser.parse_args(), Tally()
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary).resolve()
        url = publish(work / "stubwright")
        (work / "bin").mkdir()
        (work / "bin/stubwright").symlink_to(options.tool.resolve())
        pre_commit(tally, url, work, "stubwright-system", f"{work / 'bin'}{os.pathsep}{os.environ['PATH']}")
        if options.build:
            pre_commit(tally, url, work, "stubwright", os.environ["PATH"])
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())

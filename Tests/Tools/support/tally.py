"""What the scripts share that use the tool as a user would: a small project, a way to run commands, and a count."""

import argparse
import os
import shutil
import subprocess
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[3]
FIXTURE = "fixtures/shop/item/200.json"
CONTRACT = """\
openapi: 3.1.0
info: {title: Shop, version: "1"}
servers: [{url: "https://shop.example"}]
paths:
  /item:
    get:
      operationId: item
      responses:
        "200":
          description: An item
          content:
            application/json:
              schema: {required: [name], properties: {name: {type: string}}, additionalProperties: false}
"""
GOOD = '{"name": "Tea"}\n'
BAD = "{}\n"
TAG = "1.0.0"
GIT = {
    "GIT_AUTHOR_NAME": "Tests",
    "GIT_AUTHOR_EMAIL": "tests@stubwright.example",
    "GIT_COMMITTER_NAME": "Tests",
    "GIT_COMMITTER_EMAIL": "tests@stubwright.example",
    "GIT_CONFIG_GLOBAL": os.devnull,
}


def tool_argument(description: str | None) -> Path:
    """For a script whose only argument is the tool."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("tool", type=Path, help="the stubwright executable")
    return Path(parser.parse_args().tool).resolve()


def write(folder: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def project(folder: Path) -> Path:
    return write(folder, {"contracts/shop.yaml": CONTRACT, FIXTURE: GOOD})


def run(folder: Path, *command: str | Path, **environment: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, cwd=folder, env=os.environ | GIT | environment, capture_output=True, encoding="utf-8", check=False
    )


def must(folder: Path, *command: str | Path, **environment: str) -> str:
    outcome = run(folder, *command, **environment)
    if outcome.returncode != 0:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{outcome.stdout[-4000:]}{outcome.stderr[-4000:]}")
    return outcome.stdout


def commit(folder: Path) -> None:
    must(folder, "git", "init", "--quiet")
    must(folder, "git", "add", "--all")
    must(folder, "git", "commit", "--quiet", "--message", "First")


def publish(folder: Path) -> str:
    """Commit this checkout's files, edits included, to a new repository with the tag `TAG`, and give its URL."""
    names = must(REPOSITORY, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
    for name in names:
        if (REPOSITORY / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPOSITORY / name, folder / name)
    commit(folder)
    must(folder, "git", "tag", TAG)
    return folder.as_uri()


class Tally:
    def __init__(self) -> None:
        self.passed = self.failed = 0

    def expect(self, claim: str, holds: bool, detail: object = "") -> None:
        if holds:
            self.passed += 1
        else:
            self.failed += 1
            print(f"FAILED: {claim}\n{detail}", flush=True)

    def finish(self) -> int:
        print(f"{self.passed} passed, {self.failed} failed")
        return 1 if self.failed or not self.passed else 0

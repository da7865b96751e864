#!/usr/bin/env python3
"""Read each CI report back with a parser that is not ours, and expect the findings of the JSON report."""

import json
import os
import re
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote

import junitparser
from sarif_pydantic import Sarif  # type: ignore[import-untyped, unused-ignore]
from support.tally import Tally, project, run, tool_argument, write

Row = tuple[str, str, str | None, int | None, str]
AWKWARD = [
    "]]><a b='c'>&amp;",
    "x\n::error::forged\r\n",
    "%0A%25,:: ##[error]",
    "{0} [link](https://a.example) \\",
    "\x00\x1b[2J\u202e\u2028",
    "東京 😀",
]
COMMAND = re.compile(r"::(error|warning) (.*?)::(.*)")


def from_json(text: str) -> list[Row]:
    return [(f["rule"], f["severity"], f["file"], f["line"], f["message"]) for f in json.loads(text)["findings"]]


def from_github(text: str) -> list[Row]:
    """As the runner does: a command to a line, properties split at commas, and then escapes undone."""
    rows: list[Row] = []
    for line in text.splitlines():
        match = COMMAND.fullmatch(line)
        if match is None:
            raise SystemExit(f"not a workflow command: {line!r}")
        values = {key: unquote(value) for key, value in (pair.split("=", 1) for pair in match[2].split(","))}
        rule = values["title"].removeprefix("stubwright (").removesuffix(")")
        number = int(values["line"]) if "line" in values else None
        rows.append((rule, match[1], values.get("file"), number, unquote(match[3]).split("\n")[0]))
    return rows


def from_sarif(text: str) -> list[Row]:
    rows: list[Row] = []
    (log,) = Sarif.model_validate_json(text).model_dump(mode="json", by_alias=True)["runs"]
    for result in log["results"]:
        place = result["locations"][0]["physicalLocation"]
        message = re.sub(r"([{}])\1", r"\1", result["message"]["text"])
        message = re.sub(r"\\([][\\])", r"\1", message) if "\\](" in message else message
        file, line = unquote(place["artifactLocation"]["uri"]), place["region"]["startLine"]
        rows.append((log["tool"]["driver"]["rules"][result["ruleIndex"]]["id"], result["level"], file, line, message))
    return rows


def spelled_out(message: str) -> str:
    return re.sub("[\u2028\u202e]", lambda match: f"\\u{{{ord(match[0]):X}}}", message)


def compare(tally: Tally, name: str, folder: Path, *command: str | Path) -> None:
    outcomes = {form: run(folder, *command, "--format", form) for form in ["json", "github", "junit", "sarif"]}
    expected = [(*row[:4], spelled_out(row[4])) for row in from_json(outcomes["json"].stdout)]
    tally.expect(f"{name}: findings", bool(expected) != (name == "clean"), outcomes["json"])
    tally.expect(f"{name}: one exit status", len({outcome.returncode for outcome in outcomes.values()}) == 1)
    placed = [row if row[2] else (row[0], row[1], "stubwright.yaml", 1, row[4]) for row in expected]
    for form, rows, wanted in [
        ("github", from_github(outcomes["github"].stdout), expected),
        ("sarif", from_sarif(outcomes["sarif"].stdout), placed),
    ]:
        tally.expect(f"{name}: {form}", rows == wanted, f"{rows}\n{wanted}")
    (suite,) = junitparser.JUnitXml.fromstring(outcomes["junit"].stdout.encode())
    failures = [(result.type, result.message) for case in suite for result in case.result]
    errors = [(row[0], row[4]) for row in expected if row[1] == "error"]
    tally.expect(f"{name}: junit", failures == errors, f"{failures}\n{errors}")
    tally.expect(f"{name}: junit totals", suite.failures + suite.errors == len(errors))
    tally.expect(f"{name}: junit names", len({(case.classname, case.name) for case in suite}) == suite.tests)


def main() -> int:
    tool, tally = tool_argument(__doc__), Tally()
    for variable in ["GITHUB_WORKSPACE", "CI_PROJECT_DIR"]:
        os.environ.pop(variable, None)
    with tempfile.TemporaryDirectory() as temporary:
        folder = project(Path(temporary))
        compare(tally, "clean", folder, tool, "lint")
        compare(tally, "usage", folder, tool, "check", "--no-such-option")
        body = "\ufeff" + json.dumps(dict.fromkeys(AWKWARD, 1), indent=1)
        write(folder, {"fixtures/shop/item/200.a,b:c %41 <&é>#?.json": body, "contracts/broken.yaml": "openapi: ["})
        compare(tally, "awkward text", folder, tool, "lint")
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Edit random schemas at random, and have jsonschema-rs judge what `diff` says of each.

Where `diff` reports no break, the receiver must accept all that the sender may send: the tool's own covering set, and
values made here. Each witness must be accepted by the sender's schema and refused by the receiver's.
"""

import argparse
import json
import random
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support.random_schemas import Judge, Maker, Schema
from support.tally import Tally, run, write

GUESSES = 150
MOST_UNDECIDED = 0.05


@dataclass
class Case:
    name: str
    is_request: bool
    old: Schema
    new: Schema

    @property
    def operation(self) -> str:
        return f"POST /{self.name}"

    @property
    def sides(self) -> tuple[Judge, Judge]:
        return (Judge(self.old), Judge(self.new)) if self.is_request else (Judge(self.new), Judge(self.old))

    def __str__(self) -> str:
        return f"{self.name}, request: {self.is_request}\nold: {json.dumps(self.old)}\nnew: {json.dumps(self.new)}"


def contract(cases: list[Case], is_old: bool) -> str:
    paths = {}
    for case in cases:
        body = {"content": {"application/json": {"schema": {"$ref": f"#/components/schemas/{case.name}"}}}}
        response = {"description": "Done"} | ({} if case.is_request else body)
        paths[f"/{case.name}"] = {
            "post": {"responses": {"200": response}} | ({"requestBody": body} if case.is_request else {})
        }
    schemas = {case.name: case.old if is_old else case.new for case in cases}
    info = {"title": "Random", "version": "1"}
    return json.dumps({"openapi": "3.1.0", "info": info, "paths": paths, "components": {"schemas": schemas}})


def samples(tool: Path, folder: Path, case: Case) -> list[Any]:
    name = f"{case.name}.json"
    write(folder, {name: contract([case], is_old=case.is_request)})
    part = ["--request"] if case.is_request else ["--status", "200"]
    command = ["sample", "--all", "--limit", "60", "--contract", name, "--operation", case.operation, *part]
    return [json.loads(line) for line in run(folder, tool, *command).stdout.splitlines()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=3000)
    options = parser.parse_args()
    tool, chance, tally = options.tool.resolve(), random.Random(options.seed), Tally()
    cases = []
    for number in range(options.count):
        maker = Maker(chance, f"#/components/schemas/S{number}")
        schema = maker.schema(2)
        old, new = chance.sample([schema, maker.edited(schema)], 2)
        cases.append(Case(f"S{number}", chance.random() < 0.5, old, new))
    with tempfile.TemporaryDirectory() as scratch:
        folder = write(Path(scratch), {"old.json": contract(cases, True), "new.json": contract(cases, False)})
        outcome = run(folder, tool, "diff", "old.json", "new.json", "--format", "json")
        tally.expect("diff finds breaks, and can compare everything", outcome.returncode == 1, outcome.stderr)
        errors = [finding for finding in json.loads(outcome.stdout)["findings"] if finding["severity"] == "error"]
        blamed = {operation for finding in errors for operation in finding["operations"]}
        passed = [case for case in cases if case.operation not in blamed]
        with ThreadPoolExecutor(2) as pool:
            covering = list(pool.map(lambda case: samples(tool, folder, case), passed))
    by_operation = {case.operation: case for case in cases}
    undecided = [finding for finding in errors if finding["rule"] == "undecided-change"]
    for finding in [finding for finding in errors if finding["rule"] != "undecided-change"]:
        case = by_operation[finding["operations"][0]]
        (sender, receiver), witness = case.sides, finding.get("witness")
        holds = witness is not None and sender.accepts(witness["body"]) and not receiver.accepts(witness["body"])
        tally.expect("a break has a witness that holds", holds, f"{case}\n{finding['message']}: {witness}")
    for case, values in zip(passed, covering, strict=True):
        sender, receiver = case.sides
        values += [sender.guess(chance) for _ in range(GUESSES)]
        refused = [value for value in values if sender.may_send(value) and not receiver.accepts(value)]
        tally.expect("with no break, nothing sent is refused", not refused, f"{case}\n{json.dumps(refused[:1])}")
    witnessed = {finding["operations"][0] for finding in errors if finding["rule"] != "undecided-change"}
    open_cases = {finding["operations"][0]: finding["message"] for finding in undecided}
    unsettled = [f"{message}\n{by_operation[name]}" for name, message in open_cases.items() if name not in witnessed]
    print(f"{len(cases)} edits: {len(passed)} harmless, {len(witnessed)} breaking, {len(unsettled)} undecided")
    tally.expect("few edits are undecided", len(unsettled) < MOST_UNDECIDED * len(cases), "\n".join(unsettled))
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())

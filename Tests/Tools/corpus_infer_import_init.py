#!/usr/bin/env python3
"""Run `infer`, `import` and `init` on the corpus.

Each contract that they write must pass `check` and openapi-spec-validator, and an inferred one must accept its samples
by jsonschema-rs too. `init` must bind 90% of each recorded set, no file to another schema than that of its
model-labelled operation, and lead to stubs.
"""

import json
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import jsonschema_rs
import yaml
from openapi_spec_validator import OpenAPIV31SpecValidator
from support.corpus import corpus_folder
from support.tally import Tally, tool_argument
from support.tally import run as run_command

LEAST_BOUND = 0.9


class Failure(Exception):
    pass


def run(tool: Path, folder: Path, *arguments: str) -> str:
    done = run_command(folder, tool, *arguments)
    if done.returncode != 0:
        raise Failure(f"{arguments[0]} ended with {done.returncode}: {(done.stdout + done.stderr)[:600]}")
    return done.stdout


def accepted(contract: Path) -> Any:
    description = yaml.safe_load(contract.read_text())
    for error in OpenAPIV31SpecValidator(description).iter_errors():
        raise Failure(f"openapi-spec-validator refuses {contract.name}: {error.message[:300]}")
    return description


def verdicts(folder: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (folder / "verdicts.jsonl").read_text().splitlines()]


def check_infer(tool: Path, samples: list[bytes], operation: str, work: Path) -> str:
    names = [f"sample-{index}.json" for index in range(len(samples))]
    for name, sample in zip(names, samples, strict=True):
        (work / name).write_bytes(sample)
    run(tool, work, "infer", *names, "--operation", operation, "--output", "contracts/api.yaml")
    binding = {"files": "sample-*.json", "operation": operation, "status": 200}
    (work / "stubwright.yaml").write_text(json.dumps({"fixtures": [binding]}))
    report = json.loads(run(tool, work, "check", "--strict", "--format", "json"))
    if report["summary"]["files"] != len(samples):
        raise Failure(f"check read {report['summary']['files']} of {len(samples)} samples")
    description = accepted(work / "contracts/api.yaml")
    method, path = operation.split(" ")
    schema = description["paths"][path][method.lower()]["responses"]["200"]["content"]["application/json"]["schema"]
    whole = schema | {"components": description.get("components", {})}
    peer = jsonschema_rs.Draft202012Validator(whole, validate_formats=True)
    for name, sample in zip(names, samples, strict=True):
        if not peer.is_valid(json.loads(sample)):
            raise Failure(f"jsonschema-rs refuses {name}")
    return ""


def check_import(tool: Path, capture: Path, work: Path) -> str:
    run(tool, work, "import", str(capture))
    if json.loads(run(tool, work, "check", "--strict", "--format", "json"))["summary"]["files"] == 0:
        raise Failure("there is no fixture")
    run(tool, work, "lint", "--strict", *(str(path) for path in work.glob("fixtures/*/*/*")))
    for contract in (work / "contracts").iterdir():
        accepted(contract)
    return ""


def resolved(description: Any, node: Any) -> Any:
    while isinstance(node, dict) and "$ref" in node:
        steps = node["$ref"].split("/")[1:]
        node = description
        for step in steps:
            node = node[step.replace("~1", "/").replace("~0", "~")]
    return node


def body_schema(description: Any, operation: str, status: object) -> Any:
    """Give the schema of a response, or with no status that of the request."""
    method, path = operation.split(" ")
    holder = description["paths"][path][method.lower()]
    responses = {str(key): response for key, response in holder["responses"].items()}
    body = resolved(description, holder["requestBody"] if status is None else responses[str(status)])
    return resolved(description, body["content"]["application/json"]["schema"])


def check_init(tool: Path, folder: Path, work: Path) -> str:
    labels = verdicts(folder)
    contract = Path(shutil.copy(folder / labels[0]["description"], work))
    description = yaml.load(contract.read_text(), Loader=yaml.CSafeLoader)
    (work / "Resources").mkdir()
    right: dict[str, list[Any]] = {}
    for label in labels:
        name = Path(label["source"]).name
        schemas = [body_schema(description, label["operation"], label["status"])]
        if "payload" in label:
            # One file holds all of these, each under the name of its schema. A label may name a union that has it.
            schemas.append(description["components"]["schemas"][name])
            name += ".json"
            (work / "Resources" / name).write_text(json.dumps(label["payload"]))
        else:
            shutil.copy(folder / name, work / "Resources")
        right[name] = schemas
    run(tool, work, "init")
    bound, wrong = set(), []
    for entry in yaml.safe_load((work / "stubwright.yaml").read_text())["fixtures"] or []:
        name = Path(entry["files"]).name
        bound.add(name)
        for operation in entry["operation"] if isinstance(entry["operation"], list) else [entry["operation"]]:
            if body_schema(description, operation, entry.get("status")) not in right[name]:
                wrong.append(f"{name} as {operation}")
    figures = f"{len(bound)} of {len(labels)} files bound; to another schema: {', '.join(wrong) or 'none'}"
    if wrong or len(bound) < LEAST_BOUND * len(labels):
        raise Failure(figures)
    first = run_command(work, tool, "generate")
    if first.returncode != 0:
        if "run `stubwright baseline`" not in first.stdout:
            raise Failure(f"generate fails, and names no way on: {(first.stdout + first.stderr)[-600:]}")
        run(tool, work, "baseline")
        run(tool, work, "generate")
    run(tool, work, "check")
    return figures


def cases(tool: Path, corpus: Path) -> Iterator[tuple[str, Callable[[Path], str]]]:
    for folder in sorted(path for path in (corpus / "recorded").iterdir() if path.is_dir()):
        samples = [path.read_bytes() for path in sorted(folder.glob("*.json"))]
        yield f"infer {folder.name}", partial(check_infer, tool, samples, "GET /all")
        yield f"init {folder.name}", partial(check_init, tool, folder)
        groups: dict[tuple[str, str], list[bytes]] = defaultdict(list)
        for verdict in verdicts(folder):
            is_inline = "payload" in verdict
            sample = json.dumps(verdict["payload"]).encode() if is_inline else (folder / verdict["source"]).read_bytes()
            groups[verdict["operation"], verdict["part"]].append(sample)
        for (operation, part), group in groups.items():
            yield f"infer {folder.name}, {operation} {part}", partial(check_infer, tool, group, operation)
    for capture in sorted((corpus / "har").glob("*.har")):
        yield f"import {capture.name}", partial(check_import, tool, capture)


def main() -> int:
    tool, tally = tool_argument(__doc__), Tally()
    for name, case in cases(tool, corpus_folder()):
        with tempfile.TemporaryDirectory() as work:
            try:
                if remark := case(Path(work)):
                    print(f"{name}: {remark}")
                tally.expect(name, True)
            except Failure as failure:
                tally.expect(name, False, failure)
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())

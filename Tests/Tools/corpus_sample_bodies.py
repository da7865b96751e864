#!/usr/bin/env python3
"""Sample every JSON body of the corpus, and have jsonschema-rs judge the samples.

The judge reads OpenAPI by the letter: `nullable` counts only beside a `type`, a discriminator excuses no overlap in a
`oneOf`, and formats are asserted. A body with no sample is a miss, as is one whose sample is refused.

A few misses are allowed. A body whose covering set does not come in time, or ends in a crash, always fails the run.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urldefrag, urljoin

import jsonschema_rs
from support.corpus import descriptions
from support.openapi import METHODS, child, follow, load, value_at

LEAST_SHARE = 0.99
SECONDS_PER_BODY = 10
JSON_TYPE = re.compile(r"[^;]*[/+]json\s*(;.*)?")
SCHEMA_KEYWORDS = {"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "contains", "propertyNames", "prefixItems"}
SCHEMA_KEYWORDS |= {"items", "additionalItems", "unevaluatedItems", "additionalProperties", "unevaluatedProperties"}
SCHEMA_MAPS = {"properties", "patternProperties", "dependencies", "dependentSchemas"}
# Of no effect on a verdict once references are resolved. `required` is put back, without what is excused.
DROPPED = {"$id", "$schema", "$defs", "definitions", "$recursiveAnchor", "examples", "required"}


@dataclass(frozen=True)
class Body:
    operation: str
    # "request", or a key of `responses`.
    part: str
    media_type: str
    schema_uri: str
    # Whether it is the JSON body that `sample --write` picks.
    is_usual: bool

    @property
    def options(self) -> list[str]:
        part = ["--request"] if self.part == "request" else ["--status", self.part]
        return ["--operation", self.operation, *part, "--media-type", self.media_type]


def schemas_of(holder_uri: str, swagger_types: list[str] | None) -> dict[str, str]:
    """The schema of each JSON media type of a request body or a response."""
    uri, holder = follow(holder_uri)
    if swagger_types is not None:
        found = {name: child(uri, "schema") for name in swagger_types if "schema" in holder}
    else:
        content = holder.get("content") or {}
        found = {name: child(uri, "content", name, "schema") for name in content if "schema" in (content[name] or {})}
    return {name: schema for name, schema in found.items() if JSON_TYPE.fullmatch(name)}


def bodies(file: str) -> Iterator[Body]:
    root = load(file)
    for section in ["paths", "webhooks"]:
        for path in [path for path in root.get(section) or {} if not path.startswith("x-")]:
            item_uri, item = follow(child(file + "#", section, path))
            for method in [method for method in METHODS if method in item]:
                uri, operation = follow(child(item_uri, method))
                holders = {key: child(uri, "responses", key) for key in operation.get("responses", {})}
                if "requestBody" in operation:
                    holders["request"] = child(uri, "requestBody")
                for index in range(len(operation.get("parameters", []))):
                    if follow(child(uri, "parameters", index))[1]["in"] == "body":
                        holders["request"] = child(uri, "parameters", index)
                for part, holder in holders.items():
                    if part.startswith("x-"):
                        continue
                    keyword = "consumes" if part == "request" else "produces"
                    types = operation.get(keyword) or root.get(keyword) or ["application/json"]
                    schemas = schemas_of(holder, types if "swagger" in root else None)
                    for name, schema in schemas.items():
                        is_usual = name == "application/json" or len(schemas) == 1
                        yield Body(f"{method.upper()} {path}", part, name, schema, is_usual)


def is_marked(schema: Any, marker: str, uri: str) -> bool:
    if not isinstance(schema, dict):
        return False
    target = urljoin(uri, schema["$ref"]) if "$ref" in schema else None
    return (
        schema.get(marker) is True
        or (target is not None and is_marked(value_at(target), marker, target))
        or any(is_marked(part, marker, uri) for part in schema.get("allOf", []))
    )


class Bundle:
    """Schemas from any number of files as one JSON Schema, with OpenAPI's own keywords spelled out."""

    def __init__(self, marker: str, is_old: bool) -> None:
        # Marks a property that does not travel in this direction, and so is not required.
        self.marker = marker
        self.is_old = is_old
        self.numbers: dict[str, int] = {}

    def holding(self, uris: list[str]) -> Any:
        """A schema for an object whose property "0" fits the first of these, and so on."""
        properties = {str(index): {"$ref": self.reference(uri)} for index, uri in enumerate(uris)}
        definitions: dict[str, Any] = {}
        while len(definitions) < len(self.numbers):
            for uri, number in list(self.numbers.items())[len(definitions) :]:
                definitions[str(number)] = self.convert(value_at(uri), uri)
        return {"properties": properties, "definitions": definitions}

    def reference(self, uri: str) -> str:
        return f"#/definitions/{self.numbers.setdefault(uri, len(self.numbers))}"

    def convert(self, schema: Any, uri: str) -> Any:
        if isinstance(schema, list):
            return [self.convert(item, uri) for item in schema]
        if not isinstance(schema, dict):
            return schema
        result = {key: value for key, value in schema.items() if key not in DROPPED}
        for key in SCHEMA_KEYWORDS & result.keys():
            result[key] = self.convert(schema[key], uri)
        for key in SCHEMA_MAPS & result.keys():
            result[key] = {name: self.convert(value, uri) for name, value in (schema[key] or {}).items()}
        if "$ref" in schema:
            result["$ref"] = self.reference(urljoin(uri, schema["$ref"]))
        if self.is_old and True in (schema.get("nullable"), schema.get("x-nullable")) and "type" in schema:
            result["type"] = [schema["type"], "null"]
        for flag, bound in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")]:
            # The form of 3.0, left over in a later description.
            if not self.is_old and isinstance(result.get(flag), bool) and result.pop(flag) and bound in result:
                result[flag] = result.pop(bound)
        properties = schema.get("properties") or {}
        listed = dict.fromkeys(schema["required"] if isinstance(schema.get("required"), list) else [])
        if required := [name for name in listed if not is_marked(properties.get(name), self.marker, uri)]:
            result["required"] = required
        return result


def objections(file: str, samples: dict[Body, Any], marker: str) -> dict[Body, str]:
    """One validator serves all the bodies, since most of them reach most of the components."""
    root = load(file)
    is_old = "swagger" in root or str(root["openapi"]).startswith("3.0")
    ordered = list(samples)
    kind = jsonschema_rs.Draft4Validator if is_old else jsonschema_rs.Draft202012Validator
    try:
        validator = kind(Bundle(marker, is_old).holding([body.schema_uri for body in ordered]), validate_formats=True)
    except ValueError as error:
        if len(ordered) == 1:
            return {ordered[0]: f"the judge cannot read its schema: {str(error).splitlines()[0][:200]}"}
        halves = [ordered[: len(ordered) // 2], ordered[len(ordered) // 2 :]]
        first, second = (objections(file, {body: samples[body] for body in half}, marker) for half in halves)
        return first | second
    found: dict[Body, str] = {}
    for refusal in validator.iter_errors({str(index): samples[body] for index, body in enumerate(ordered)}):
        index, *steps = refusal.instance_path
        place = "/".join(map(str, steps))
        found.setdefault(ordered[int(index)], f"the judge refuses /{place}: …{refusal.message[-160:]}")
    return found


def sample(tool: str, path: Path, wanted: list[Body]) -> tuple[dict[Body, Any], dict[Body, str]]:
    """The samples, and why the other bodies have none. Writing fixtures makes nearly all of them in one run."""
    samples: dict[Body, Any] = {}
    misses: dict[Body, str] = {}
    with tempfile.TemporaryDirectory() as folder:

        def run(*arguments: str) -> subprocess.CompletedProcess[str]:
            seconds = SECONDS_PER_BODY * max(1, len(wanted) if "--write" in arguments else 1)
            command = [tool, *arguments]
            return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False, timeout=seconds)

        Path(folder, "stubwright.yaml").write_text(json.dumps({"contracts": {"api": str(path)}}))
        listed = json.loads(run("list", "--format", "json").stdout)["contracts"][0]["operations"]
        identifiers = {f"{entry['method']} {entry['path']}": entry["identifier"] for entry in listed}
        run("sample", "--write", "--media-type", "application/json")
        for body in wanted:
            file = Path(folder, "fixtures/api", identifiers[body.operation], f"{body.part}.json")
            if body.is_usual and file.exists():
                samples[body] = json.loads(file.read_text(encoding="utf-8"))
                continue
            result = run("sample", *body.options)
            if result.returncode == 0:
                samples[body] = json.loads(result.stdout)
            else:
                misses[body] = (result.stderr or f"exit status {result.returncode}").splitlines()[0]
    return samples, misses


def unanswered(tool: str, path: Path, wanted: list[Body]) -> dict[Body, str]:
    """The bodies for which `sample --all` neither answers nor refuses in time. Equal schemas are tried once."""

    def fault(body: Body) -> str | None:
        command = [tool, "sample", "--all", "--contract", str(path), *body.options]
        try:
            result = subprocess.run(command, cwd=folder, capture_output=True, check=False, timeout=SECONDS_PER_BODY)
        except subprocess.TimeoutExpired:
            return f"no covering set came in {SECONDS_PER_BODY} s"
        return None if result.returncode in (0, 2) else f"the covering set ended with status {result.returncode}"

    distinct = {
        (urldefrag(body.schema_uri).url, repr(value_at(body.schema_uri)), body.part == "request"): body
        for body in wanted
    }.values()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        return {body: reason for body, reason in zip(distinct, pool.map(fault, distinct), strict=True) if reason}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    parser.add_argument("descriptions", type=Path, nargs="*", help="by default, those of the corpus")
    arguments = parser.parse_args()
    paths = arguments.descriptions or descriptions()
    total = failed = stalled = 0
    for path in paths:
        file = path.resolve().as_uri()
        wanted = list(bodies(file))
        tool = str(arguments.tool.resolve())
        stalls = unanswered(tool, path.resolve(), wanted)
        stalled += len(stalls)
        samples, misses = ({}, stalls) if stalls else sample(tool, path.resolve(), wanted)
        for marker, is_request in [("readOnly", True), ("writeOnly", False)]:
            misses |= objections(
                file, {b: s for b, s in samples.items() if (b.part == "request") == is_request}, marker
            )
        for body, reason in misses.items():
            print(f"{path}: {body.operation} {body.part} {body.media_type}: {reason}", flush=True)
        total += len(wanted)
        failed += len(misses)
        load.cache_clear()
    print(f"{total - failed} passed, {failed} failed")
    return 0 if total and not stalled and (total - failed) / total >= LEAST_SHARE else 1


if __name__ == "__main__":
    sys.exit(main())

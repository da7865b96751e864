#!/usr/bin/env python3
"""Send `serve` a sampled valid request for every operation of the corpus.

Each description is served bare, with no fixture. The requests are put together here, from samples of their parameters
and bodies. Every answer must be a success that `validate` accepts whole, headers included.
"""

import http.client
import json
import mimetypes
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlparse

from support.corpus import descriptions
from support.openapi import METHODS, VARIABLE, base_urls, child, follow, load
from support.serving import serving
from support.tally import Tally, must, run, tool_argument

EXTENSIONS = {
    ".form": "application/x-www-form-urlencoded",
    ".multipart": "multipart/form-data; boundary=stubwright-boundary",
    ".jsonl": "application/jsonl",
    ".bin": "application/octet-stream",
}
DELIMITERS = {"spaceDelimited": " ", "pipeDelimited": "|", "ssv": " ", "tsv": "\t", "pipes": "|"}


@dataclass
class Operation:
    method: str
    path: str
    base: str
    node: Any
    # The required ones, each with its address.
    parameters: list[tuple[str, Any]]
    body_types: list[str]


@dataclass
class Request:
    path: str
    query: list[tuple[str, str]] = field(default_factory=list)
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes | None = None

    def add(self, place: str, name: str, text: str) -> None:
        if place == "path":
            self.path = self.path.replace(f"{{{name}}}", quote(text, safe=""))
        elif place == "query":
            self.query.append((name, text))
        elif place == "cookie":
            self.headers["Cookie"] = "; ".join(filter(None, [self.headers.get("Cookie"), f"{name}={quote(text)}"]))
        else:
            self.headers[name] = text

    @property
    def target(self) -> str:
        path, _, demanded = VARIABLE.sub("1", self.path.partition("#")[0]).replace(" ", "%20").partition("?")
        pairs = [demanded] + [f"{quote(name)}={quote(text, safe='')}" for name, text in self.query]
        return "?".join(filter(None, [path, "&".join(filter(None, pairs))]))


def operations(file: str) -> Iterator[Operation]:
    root = load(file)
    for path in [path for path in root.get("paths") or {} if path.startswith("/")]:
        item_uri, item = follow(child(file + "#", "paths", path))
        for method in [method for method in METHODS if method in item]:
            uri, node = follow(child(item_uri, method))
            listed = [
                follow(child(owner_uri, "parameters", index))
                for owner_uri, owner in [(item_uri, item), (uri, node)]
                for index in range(len(owner.get("parameters") or []))
            ]
            parameters = {(found["in"], found["name"]): (place, found) for place, found in listed}
            types = list(follow(child(uri, "requestBody"))[1]["content"]) if "requestBody" in node else []
            if any(place in ("body", "formData") for place, _ in parameters):
                types = node.get("consumes") or root.get("consumes") or ["application/json"]
            required = [
                (place, found)
                for place, found in parameters.values()
                if found.get("required") and found["in"] not in ("body", "formData")
            ]
            yield Operation(method.upper(), path, next(base_urls(root, item, node)).rstrip("/"), node, required, types)


def parameter_contract(root: Any, all_operations: list[Operation]) -> Any:
    """A contract whose response "0" is an object with the first operation's parameters, and so on."""

    def schema(uri: str, parameter: Any) -> Any:
        if "swagger" in root:
            own = {key: value for key, value in parameter.items() if key not in ("name", "in", "required")}
        elif "content" in parameter:
            own = {"$ref": child(uri, "content", next(iter(parameter["content"])), "schema")}
        else:
            own = {"$ref": child(uri, "schema")} if "schema" in parameter else {}
        # An empty value would leave no trace in a URL.
        return {"allOf": [own], "minLength": 1, "minItems": 1, "minProperties": 1}

    paths = {}
    for number, operation in enumerate(all_operations):
        properties = {str(index): schema(*found) for index, found in enumerate(operation.parameters)}
        holder = {"schema": {"type": "object", "required": list(properties), "properties": properties}}
        response = holder if "swagger" in root else {"content": {"application/json": holder}}
        if properties:
            paths[f"/{number}"] = {"get": {"operationId": f"op{number}", "responses": {"200": response}}}
    version = "swagger" if "swagger" in root else "openapi"
    return {version: root[version], "paths": paths}


def spelled(parameter: Any, value: Any) -> list[tuple[str, str]]:
    def text(item: Any) -> str:
        return item if isinstance(item, str) else json.dumps(item)

    name, style = parameter["name"], parameter.get("style") or parameter.get("collectionFormat")
    if "content" in parameter or not isinstance(value, list | dict):
        return [(name, text(value))]
    is_form = "schema" in parameter and parameter["in"] == "query" and style in (None, "form")
    explodes = style == "multi" or parameter.get("explode", is_form)
    if isinstance(value, dict):
        return [(f"{name}[{key}]" if style == "deepObject" else key, text(item)) for key, item in value.items()]
    if explodes and parameter["in"] == "query":
        return [(name, text(item)) for item in value]
    return [(name, DELIMITERS.get(style, ",").join(map(text, value)))]


def authorize(request: Request, file: str, operation: Operation) -> None:
    root = load(file)
    steps = ["securityDefinitions"] if "swagger" in root else ["components", "securitySchemes"]
    for name in next(iter(operation.node.get("security", root.get("security")) or []), {}):
        try:
            scheme = follow(child(file + "#", *steps, name))[1]
        except KeyError:
            # Some descriptions name a scheme that they do not define, and no request can be held to it.
            continue
        if scheme["type"] == "apiKey":
            request.add(scheme["in"], scheme["name"], "dummy")
        else:
            word = scheme.get("scheme", "basic" if scheme["type"] == "basic" else "bearer").capitalize()
            request.add("header", "Authorization", f"{word} ZHVtbXk6ZHVtbXk=")


def request_for(file: str, operation: Operation, values: Path, bodies: Path) -> Request:
    request = Request(operation.path)
    sampled = json.loads(values.read_text(encoding="utf-8")) if operation.parameters else {}
    for index, (_, parameter) in enumerate(operation.parameters):
        for name, text in spelled(parameter, sampled[str(index)]):
            request.add(parameter["in"], name, text)
    authorize(request, file, operation)
    for saved in bodies.glob("request.*"):
        request.body = saved.read_bytes().removesuffix(b"\n" if saved.suffix == ".form" else b"")
        usual = EXTENSIONS.get(saved.suffix) or mimetypes.types_map[saved.suffix]
        named = [name for name in operation.body_types if saved.suffix == ".json" and "json" in name]
        request.headers["Content-Type"] = usual if usual in named or not named else named[0]
    # A form with no field is empty, and a type with no file extension has no schema to speak of.
    if operation.body_types and request.body is None and operation.body_types[0] != EXTENSIONS[".form"]:
        request.body, request.headers["Content-Type"] = b"bytes", operation.body_types[0].replace("*", "any")
    return request


def har_entry(operation: Operation, request: Request, answer: http.client.HTTPResponse) -> Any:
    content = {"mimeType": answer.headers.get("Content-Type", ""), "text": answer.read().decode()}
    headers = [{"name": name, "value": value} for name, value in answer.getheaders()]
    return {
        "request": {"method": operation.method, "url": operation.base + request.target},
        "response": {"status": answer.status, "headers": headers, "content": content},
    }


def try_description(tool: str, path: Path) -> tuple[int, list[str]]:
    """How many operations were called, and what went wrong."""
    file = path.as_uri()
    wanted = list(operations(file))
    if not wanted:
        return 0, []
    with tempfile.TemporaryDirectory() as project_name, tempfile.TemporaryDirectory() as bare_name:
        project, bare = Path(project_name), Path(bare_name)
        (project / "values.json").write_text(json.dumps(parameter_contract(load(file), wanted)))
        (project / "stubwright.yaml").write_text(json.dumps({"contracts": {"api": str(path), "values": "values.json"}}))
        run(project, tool, "sample", "--write", "--contract", "values")
        run(project, tool, "sample", "--write", "--contract", "api", "--request")
        listed = json.loads(must(project, tool, "list", "--contract", "api", "--format", "json"))["contracts"][0]
        identifiers = {(entry["method"], entry["path"]): entry["identifier"] for entry in listed["operations"]}
        faults, entries = [], []
        with (
            (bare / "log").open("w") as log,
            serving(tool, bare, "--contract", str(path), "--quiet", log=log) as server,
        ):
            connection = http.client.HTTPConnection(urlparse(server.url).netloc, timeout=120)
            for number, operation in enumerate(wanted):
                bodies = project / "fixtures/api" / identifiers[operation.method, operation.path]
                request = request_for(file, operation, project / f"fixtures/values/op{number}/200.json", bodies)
                # Every other request goes without the base path.
                base = urlparse(operation.base).path if number % 2 else ""
                connection.request(operation.method, base + request.target, request.body, request.headers)
                entries.append(har_entry(operation, request, connection.getresponse()))
                answer = entries[-1]["response"]
                declared = operation.node.get("responses", {})
                if not declared:
                    # No answer at all would be accepted.
                    entries.pop()
                has_success = not declared or any(key[0] in "23d" for key in declared)
                if answer["status"] >= 400 and (has_success or '"findings"' in answer["content"]["text"]):
                    faults.append(f"{operation.method} {request.target} got {answer['status']}")
            connection.close()
        if server.process.returncode != 0 or faults:
            faults.append(
                f"it ended with {server.process.returncode}, and logged:\n{(bare / 'log').read_text()[:4000]}"
            )

        text = json.dumps({"log": {"entries": entries}}, indent=0)
        (bare / "answers.har").write_text(text)
        report = json.loads(
            run(bare, tool, "validate", "answers.har", "--contract", str(path), "--format", "json").stdout
        )
        faults += [
            finding["message"]
            for finding in report["findings"]
            if entries and finding["severity"] == "error" and not is_about_request(finding)
        ]
    return len(wanted), [f"{path.name}: {fault}" for fault in faults]


def is_about_request(finding: Any) -> bool:
    """The archive holds no header or body of a request, and so lacks these."""
    return finding["rule"] in ("missing-credentials", "missing-parameter") or bool(
        re.search(": the request of ", finding["message"])
    )


def main() -> int:
    tool, paths, tally = str(tool_argument(__doc__)), descriptions(), Tally()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda path: try_description(tool, path), paths))
    for path, (_, faults) in zip(paths, results, strict=True):
        tally.expect(f"each operation of {path.name} answers as it should", not faults, "\n".join(faults))
    print(f"{sum(count for count, _ in results)} operations of {len(paths)} descriptions were called")
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())

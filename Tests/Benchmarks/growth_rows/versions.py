"""Two versions of a contract that differ in many places, and the records of test runs."""

import json
from collections.abc import Callable

from growth_rows import Files, Json, Row, contract, getter, ref, word
from growth_rows.samples import requiring

# Given a size, and whether it is the new one.
Version = Callable[[int, bool], Json]


def diff(title: str, version: Version, size: int, status: int = 1) -> Row:
    def both(size: int) -> Files:
        return {"old.json": version(size, False), "new.json": version(size, True)}

    return Row(title, both, size, "diff old.json new.json", status, "Compared")


def body(schema: Json, schemas: dict[str, Json] | None = None) -> Json:
    return contract({"/item": getter("getItem", schema)}, schemas)


def scalar(is_new: bool) -> Json:
    return {"type": "string" if is_new else "integer"}


def own_components(size: int, is_new: bool) -> Json:
    names = [word(number) for number in range(size)]
    schemas = {name: requiring({"id": scalar(is_new)}) for name in names}
    return contract({f"/{name}": getter(f"get{name}", ref(name)) for name in names}, schemas)


def shared_components(size: int, is_new: bool) -> Json:
    names = [word(number) for number in range(size)]
    schemas = {name: requiring({"id": scalar(is_new)}) for name in names}
    schemas["Hub"] = {"type": "object", "properties": {name: ref(name) for name in names}}
    paths = {f"/{name}": getter(f"get{name}", requiring({"data": ref("Hub")})) for name in names}
    return contract(paths, schemas)


def retyped_keys(size: int, is_new: bool) -> Json:
    return body(requiring({word(number): scalar(is_new) for number in range(size)}))


def freed_keys(size: int, is_new: bool) -> Json:
    schema = requiring({word(number): {"type": "integer"} for number in range(size)})
    return body(schema | {"required": []} if is_new else schema)


def retyped_parts(size: int, is_new: bool) -> Json:
    return body({"allOf": [{"properties": {word(n): scalar(is_new and n == 0)}} for n in range(size)]})


def new_values(size: int, is_new: bool) -> Json:
    return body({"enum": [word(number + size // 2 * is_new) for number in range(size)]})


def new_constants(size: int, is_new: bool) -> Json:
    return body({"oneOf": [{"const": word(number + size // 2 * is_new)} for number in range(size)]})


def one_untagged_branch(size: int, is_new: bool) -> Json:
    return body({"oneOf": [requiring({word(n): scalar(is_new and n == size // 2)}) for n in range(size)]})


def untagged_branches(size: int, is_new: bool) -> Json:
    return body({"oneOf": [requiring({word(number): scalar(is_new)}) for number in range(size)]})


def closed_branches(size: int, is_new: bool) -> Json:
    closed = {"type": "object", "additionalProperties": False}
    return body({"anyOf": [closed | {"properties": {word(number): scalar(is_new)}} for number in range(size)]})


def tagged_branches(size: int, is_new: bool) -> Json:
    schemas = {word(n): requiring({"kind": {"const": word(n)}, "id": scalar(is_new)}) for n in range(size)}
    return body({"oneOf": list(map(ref, schemas)), "discriminator": {"propertyName": "kind"}}, schemas)


def subtypes(size: int, is_new: bool) -> Json:
    base = requiring({"kind": {"type": "string"}}) | {"discriminator": {"propertyName": "kind"}}
    schemas = {word(n): {"allOf": [ref("Base"), requiring({"id": scalar(is_new)})]} for n in range(size)}
    return body(ref("Base"), schemas | {"Base": base})


def record(kind: str, path: str, content: Json) -> Files:
    """Its name has the FNV-1a hash of its text, with the digits reversed."""
    fields = {"format": 1, "contract": "shop", "method": "POST", "path": path, "kind": kind, "content": content}
    text = json.dumps(fields, separators=(",", ":")) + "\n"
    digest = 0xCBF29CE484222325
    for byte in text.encode():
        digest = (digest ^ byte) * 0x100000001B3 % 2**64
    return {f"usage/{kind}-{f'{digest:016x}'[::-1]}.usage.json": text}


def operation_record(path: str, names: list[str]) -> Files:
    schema = {"type": "object", "properties": {name: {"type": "string"} for name in names}}
    operation = {
        "parameters": [{"name": name, "in": "query", "schema": {}} for name in names],
        "requestBody": {"required": True, "content": {"application/json": {"schema": schema}}},
        "responses": {},
    }
    return record("operation", path, {"openapi": "3.1.0", "operation": operation})


def request_record(path: str, name: str) -> Files:
    content = {"parameters": [f"query {name}"], "mediaType": "application/json", "body": {"keys": {name: {}}}}
    return record("request", path, content)


def requests_of_one_operation(size: int) -> Files:
    names = [word(number) for number in range(size)]
    files = operation_record("/item", names)
    for name in names:
        files |= request_record("/item", name)
    return files


def used_operations(size: int) -> Files:
    files: Files = {}
    for name in map(word, range(size)):
        files |= operation_record(f"/{name}", [name]) | request_record(f"/{name}", name)
    return files


ROWS = [
    diff("n operations, each with a changed component", own_components, 200),
    diff("n operations that each reach n changed components", shared_components, 200),
    diff("n required keys that each change type", retyped_keys, 200),
    diff("n keys that each become optional", freed_keys, 500),
    diff("one changed part in an `allOf` of n", retyped_parts, 500),
    diff("an `enum` of n, half of it new", new_values, 2_000),
    diff("a `oneOf` of n constants, half of them new", new_constants, 300),
    diff("one changed branch among n with no tag", one_untagged_branch, 300),
    diff("n changed branches with no tag", untagged_branches, 300),
    diff("n changed branches with no required key", closed_branches, 300),
    diff("n changed branches with a tag", tagged_branches, 300),
    diff("n changed subtypes of one base", subtypes, 300),
    Row("the usage of n requests, each with a key of its own", requests_of_one_operation, 300, "usage usage"),
    Row("the usage of n operations", used_operations, 200, "usage usage"),
]

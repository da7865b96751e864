"""The inputs of growth.py. Each module here has a list `ROWS`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Json = Any
# By path. A string is written as it is, and anything else as JSON.
Files = dict[str, Json]
SERVER = "https://api.shop.example"


@dataclass
class Row:
    """`make` gives the files for a size. A run counts only if it ends with `status`, and `prints` is in its output."""

    title: str
    make: Callable[[int], Files]
    size: int
    command: str
    status: int = 0
    prints: str = ""


def word(number: int) -> str:
    """A different word of letters for each number."""
    return "".join(chr(ord("a") + number // 26**place % 26) for place in range(4))


def ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def getter(name: str, schema: Json, media_type: str = "application/json") -> Json:
    """A path item whose operation `name` answers with `schema`."""
    response = {"description": "OK", "content": {media_type: {"schema": schema}}}
    return {"get": {"operationId": name, "responses": {"200": response}}}


def contract(paths: dict[str, Json], schemas: dict[str, Json] | None = None) -> Json:
    return {
        "openapi": "3.1.0",
        "info": {"title": "Shop", "version": "1"},
        "servers": [{"url": SERVER}],
        "paths": paths,
        "components": {"schemas": schemas or {}},
    }


def many_operations(size: int) -> Json:
    """`GET /WORD` is `getWORD`, and answers with a component WORD of its own."""
    names = [word(number) for number in range(size)]
    fields = {"id": {"type": "integer"}, "name": {"type": "string"}}
    schemas = {
        name: {"type": "object", "required": ["id"], "properties": fields | {name: {"type": "string"}}}
        for name in names
    }
    return contract({f"/{name}": getter(f"get{name}", ref(name)) for name in names}, schemas)


def one_body(schema: Json, body: Json, schemas: dict[str, Json] | None = None) -> Files:
    """A project whose only operation is `getItem`, with `body` as its only fixture."""
    return {
        "contracts/shop.json": contract({"/item": getter("getItem", schema)}, schemas),
        "fixtures/shop/getItem/200.json": body,
    }


def capture(exchanges: list[tuple[str, str, str]]) -> Json:
    """A HAR file of GET requests, each given as its path, and its response's media type and text."""
    entries = [
        {
            "request": {"method": "GET", "url": SERVER + path, "headers": []},
            "response": {"status": 200, "headers": [], "content": {"mimeType": media_type, "text": text}},
        }
        for path, media_type, text in exchanges
    ]
    return {"log": {"version": "1.2", "entries": entries}}

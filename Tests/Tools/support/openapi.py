"""Reads OpenAPI descriptions without the tool, so that the tool can be judged. A place in one is a file URI."""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urldefrag, urljoin, urlparse

import yaml

METHODS = ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"]
VARIABLE = re.compile(r"\{([^{}]*)\}")


class CoreLoader(yaml.CSafeLoader):
    """YAML 1.2, in which dates, `NO` and `12:30` are strings, and so are keys."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        self.flatten_mapping(node)
        return {key.value: self.construct_object(value, deep=True) for key, value in node.value}


CoreLoader.yaml_implicit_resolvers = {}
for tag, spelling in {
    "null": r"null|Null|NULL|~|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9]*)",
    "float": r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?",
    "merge": r"<<",
}.items():
    CoreLoader.add_implicit_resolver(f"tag:yaml.org,2002:{tag}", re.compile(rf"(?:{spelling})\Z"), None)


@cache
def load(uri: str) -> Any:
    text = Path(unquote(urlparse(uri).path)).read_text(encoding="utf-8")
    return json.loads(text) if uri.endswith(".json") else yaml.load(text, CoreLoader)


def child(uri: str, *steps: str | int) -> str:
    return uri + "".join("/" + quote(str(step).replace("~", "~0").replace("/", "~1"), safe="") for step in steps)


def value_at(uri: str) -> Any:
    file, fragment = urldefrag(uri)
    value = load(file)
    for step in unquote(fragment).split("/")[1:]:
        value = value[int(step)] if isinstance(value, list) else value[step.replace("~1", "/").replace("~0", "~")]
    return value


def follow(uri: str) -> tuple[str, Any]:
    value = value_at(uri)
    if "$ref" not in value:
        return uri, value
    target = urljoin(uri, value["$ref"])
    return follow(target if "#" in target else target + "#")


def base_urls(description: Any, item: Any, operation: Any) -> Iterator[str]:
    if "swagger" in description:
        host = description.get("host", "any.example")
        for scheme in operation.get("schemes") or description.get("schemes") or ["https"]:
            yield f"{scheme}://{host}{description.get('basePath', '')}"
        return
    for server in operation.get("servers") or item.get("servers") or description.get("servers") or [{"url": "/"}]:
        url: str = server["url"]
        for name, variable in server.get("variables", {}).items():
            url = url.replace(f"{{{name}}}", str(variable["default"]))
        yield url if "://" in url else f"https://any.example/{url.lstrip('/')}"

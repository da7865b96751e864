"""Random JSON Schemas, random edits of them, and values that a sender might make from one."""

import copy
import random
from collections.abc import Iterator
from typing import Any

import jsonschema_rs

Schema = dict[str, Any]
KEYS = ["a", "b", "c", "d"]
WORDS = ["red", "green", "blue", "x"]
PATTERNS = ["^[a-z]+$", "^[a-z0-9]*$", "^r", "e", "^.{1,4}$", "^(red|blue)$"]
TEXTS = [*WORDS, "", "a1", "R", "rrrrrrrrr", "2025-01-15", "3f2b8c1e-7a4d-4e69-9b05-d1c6a8e2f470"]
NUMBERS = [-7, -1, 0, 1, 2, 3, 4, 5, 6, 10, 11, 1000, 0.5, 2.5, -0.5, 10.5]
# Each keyword that an edit may set on a schema of some type, with the values that it may get.
LIMITS: dict[str, dict[str, list[Any]]] = {
    "string": {"minLength": [1, 3], "maxLength": [3, 5, 40], "pattern": PATTERNS, "format": ["date", "uuid"]},
    "integer": {"minimum": [0, 1], "maximum": [5, 10], "exclusiveMinimum": [0, 0.5], "multipleOf": [2, 3, 6]},
    "number": {"minimum": [0, 0.5], "maximum": [10], "exclusiveMaximum": [10, 2.5], "multipleOf": [0.5, 1]},
    "array": {"minItems": [1, 2], "maxItems": [1, 3], "uniqueItems": [True], "contains": [{"type": "string"}]},
    "object": {
        "additionalProperties": [False, {"type": "string"}, {"type": "integer"}],
        "minProperties": [1, 2],
        "maxProperties": [2],
        "dependentRequired": [{"a": ["b"]}, {"b": ["c"]}],
        "not": [{"required": ["a", "b"]}],
    },
}


class Maker:
    """Schemas may refer to `own_reference`, which is how they come to be recursive."""

    def __init__(self, chance: random.Random, own_reference: str) -> None:
        self.chance = chance
        self.own_reference = own_reference

    def schema(self, depth: int) -> Schema:
        kinds = ["string", "integer", "number", "boolean", "enum"]
        kind = self.chance.choice(kinds + (["object"] * 5 + ["array", "union", "tagged", "allOf"] * 2) * (depth > 0))
        if kind == "enum":
            return {"type": "string", "enum": self.chance.sample(WORDS, self.chance.randint(1, 3))}
        if kind == "union":
            return {self.chance.choice(["oneOf", "anyOf"]): [self.schema(depth - 1) for _ in range(2)]}
        if kind == "tagged":
            return {"oneOf": [self.tagged(word, depth) for word in self.chance.sample(WORDS, 2)]}
        if kind == "allOf":
            return {"allOf": [self.object(depth, KEYS[:2]), self.object(depth, KEYS[2:])]}
        schema: Schema = self.object(depth, KEYS) if kind == "object" else {"type": kind}
        if kind == "array":
            schema["items"] = self.schema(depth - 1)
        if self.chance.random() < 0.4:
            self.limit(schema)
        return schema

    def object(self, depth: int, keys: list[str]) -> Schema:
        names = self.chance.sample(keys, self.chance.randint(1, min(3, len(keys))))
        properties = {name: self.schema(depth - 1) for name in names}
        if self.chance.random() < 0.15:
            properties["next"] = {"$ref": self.own_reference}
        required = [name for name in names if self.chance.random() < 0.5]
        return {"type": "object", "properties": properties, "required": required}

    def tagged(self, word: str, depth: int) -> Schema:
        schema = self.object(depth, KEYS)
        schema["properties"]["kind"] = {"const": word}
        schema["required"].append("kind")
        return schema

    def limit(self, schema: Schema) -> None:
        if limits := LIMITS.get(str(schema.get("type"))):
            keyword = self.chance.choice(list(limits))
            schema[keyword] = copy.deepcopy(self.chance.choice(limits[keyword]))

    def edited(self, original: Schema) -> Schema:
        root = copy.deepcopy(original)
        for _ in range(self.chance.randint(1, 2)):
            self.edit(self.chance.choice([site for site in subschemas(root) if "$ref" not in site]))
        return root

    def edit(self, schema: Schema) -> None:
        kind = self.chance.choice(["limit", "loosen", "own", "own", "own", "wrap", "replace", "null"])
        if kind == "limit":
            self.limit(schema)
        elif kind == "loosen" and (loose := [key for key in schema if any(key in own for own in LIMITS.values())]):
            del schema[self.chance.choice(loose)]
        elif kind == "null" and isinstance(schema.get("type"), str):
            schema["type"] = [schema["type"], "null"]
        elif kind in ("wrap", "replace"):
            keyword = self.chance.choice(["oneOf", "anyOf", "allOf"])
            others = [] if keyword == "allOf" else [self.schema(1)]
            replacement = {keyword: [dict(schema), *others]} if kind == "wrap" else self.schema(1)
            schema.clear()
            schema.update(replacement)
        else:
            self.edit_structure(schema)

    def edit_structure(self, schema: Schema) -> None:
        if "enum" in schema:
            schema["enum"] = sorted(set(schema["enum"]) ^ {self.chance.choice(WORDS)}) or ["x"]
        elif "properties" in schema:
            key = self.chance.choice(KEYS)
            if key not in schema["properties"]:
                schema["properties"][key] = self.schema(1)
            elif self.chance.random() < 0.3:
                del schema["properties"][key]
                schema["required"] = [name for name in schema["required"] if name != key]
            else:
                schema["required"] = sorted(set(schema["required"]) ^ {key})
        elif keyword := next((word for word in ("oneOf", "anyOf") if word in schema), None):
            branches = schema.pop(keyword)
            branches = self.chance.choice([branches[::-1], branches[:1], [*branches, self.schema(1)], branches])
            schema[self.chance.choice([keyword, keyword, "oneOf", "anyOf"])] = branches
        elif schema.get("type") in ("integer", "number"):
            schema["type"] = "number" if schema["type"] == "integer" else "integer"


def subschemas(schema: Schema) -> Iterator[Schema]:
    yield schema
    children = [*schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else [])]
    for child in children + [branch for word in ("oneOf", "anyOf", "allOf") for branch in schema.get(word, [])]:
        yield from subschemas(child)


class Judge:
    """One schema, whose every `$ref` is to itself, under jsonschema-rs."""

    def __init__(self, root: Schema) -> None:
        self.root = root
        self.validators: dict[int, Any] = {}

    def accepts(self, value: Any, schema: Schema | None = None) -> bool:
        schema = self.root if schema is None else schema
        if id(schema) not in self.validators:
            references = [site["$ref"] for site in subschemas(self.root) if "$ref" in site]
            holder = {"components": {"schemas": {name.split("/")[-1]: self.root for name in references}}}
            self.validators[id(schema)] = jsonschema_rs.Draft202012Validator(schema | holder, validate_formats=True)
        return bool(self.validators[id(schema)].is_valid(value))

    def applying(self, value: Any, schema: Schema) -> list[Schema]:
        """The schemas that a value goes by: of a union, the first branch that it fits."""
        inner = [self.root] if "$ref" in schema else list(schema.get("allOf", []))
        for word in ("oneOf", "anyOf"):
            inner += [branch for branch in schema.get(word, []) if self.accepts(value, branch)][:1]
        return [schema, *(part for child in inner for part in self.applying(value, child))]

    def may_send(self, value: Any, schemas: list[Schema] | None = None) -> bool:
        """Whether a value is valid, and has only the keys that the schema declares."""
        if schemas is None:
            return self.accepts(value) and self.may_send(value, [self.root])
        parts = [part for schema in schemas for part in self.applying(value, schema)]
        if isinstance(value, list):
            return all(self.may_send(item, [part["items"] for part in parts if "items" in part]) for item in value)
        for key, member in value.items() if isinstance(value, dict) else []:
            own = [part.get("properties", {}).get(key, part.get("additionalProperties")) for part in parts]
            if not (declared := [schema for schema in own if schema]) or not self.may_send(member, declared):
                return False
        return True

    def guess(self, chance: random.Random, schema: Schema | None = None, depth: int = 5) -> Any:
        """A value that is likely to be valid."""
        schema = self.root if schema is None or "$ref" in schema else schema
        if branches := schema.get("oneOf") or schema.get("anyOf"):
            return self.guess(chance, chance.choice(branches), depth)
        if "allOf" in schema:
            parts = [self.guess(chance, part, depth) for part in schema["allOf"]]
            is_object = all(isinstance(part, dict) for part in parts)
            return {key: value for part in parts for key, value in part.items()} if is_object else parts[0]
        if "const" in schema or "enum" in schema:
            return chance.choice(schema.get("enum") or [schema["const"]])
        kind = chance.choice(schema["type"]) if isinstance(schema["type"], list) else schema["type"]
        if kind == "array":
            return [self.guess(chance, schema["items"], depth - 1) for _ in range(chance.choice([0, 1, 1, 2, 4]))]
        if kind == "object":
            members = dict(schema["properties"])
            if extra := schema.get("additionalProperties"):
                members.setdefault(chance.choice([*KEYS, "other"]), extra)
            names = [name for name in members if name in schema["required"] or (depth > 0 and chance.random() < 0.5)]
            return {name: self.guess(chance, members[name], depth - 1) for name in names}
        pool: list[Any] = [None] if kind == "null" else [True, False] if kind == "boolean" else [*TEXTS, *NUMBERS]
        return chance.choice([value for value in pool if self.accepts(value, schema)] or pool)

#!/usr/bin/env python3
"""Compare the verdicts of `validate` with those of jsonschema-rs, on seeded random schemas and payloads."""

import random
import sys
from typing import Any

from support.tally import tool_argument
from support.verdicts import KEYS, SCALARS, compare_verdicts, value

TYPES = ["null", "boolean", "integer", "number", "string", "array", "object"]


def schema(rng: random.Random, depth: int = 3) -> Any:
    if rng.random() < 0.08:
        return rng.random() < 0.6
    result: dict[str, Any] = {}
    for _ in range(rng.randint(1, 3)):
        result |= applicator(rng, depth - 1) if depth and rng.random() < 0.65 else assertion(rng)
    return result


def assertion(rng: random.Random) -> dict[str, Any]:
    counts = [
        "minLength",
        "maxLength",
        "minItems",
        "maxItems",
        "minProperties",
        "maxProperties",
        "minContains",
        "maxContains",
    ]
    choices: list[dict[str, Any]] = [
        {"type": rng.sample(TYPES, rng.randint(1, 4))},
        {"enum": [value(rng, 1), *rng.sample(SCALARS, 3)]},
        {"const": value(rng, 1)},
        {rng.choice(counts): rng.randint(0, 2)},
        {
            rng.choice(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"]): rng.choice(
                [1, 2, 2.5]
            )
        },
        {"required": rng.sample(KEYS, rng.randint(1, 2))},
        {"dependentRequired": {rng.choice(KEYS): [rng.choice(KEYS)]}},
        {"pattern": rng.choice(["^a", "b$", "^.{2}$"])},
        {"uniqueItems": True},
    ]
    return rng.choice(choices)


def applicator(rng: random.Random, depth: int) -> dict[str, Any]:
    kind = rng.random()
    if kind < 0.35:
        return {
            rng.choice(["allOf", "anyOf", "oneOf", "prefixItems"]): [
                schema(rng, depth) for _ in range(rng.randint(1, 3))
            ]
        }
    if kind < 0.55:
        keyword = rng.choice(["properties", "properties", "patternProperties", "dependentSchemas"])
        return {keyword: {key: schema(rng, depth) for key in rng.sample(KEYS, 2)}}
    if kind < 0.65:
        return {keyword: schema(rng, depth) for keyword in ["if", *rng.sample(["then", "else"], rng.randint(1, 2))]}
    singles = [
        "not",
        "items",
        "contains",
        "additionalProperties",
        "propertyNames",
        "unevaluatedItems",
        "unevaluatedProperties",
    ]
    return {rng.choice(singles): schema(rng, depth)}


def main() -> int:
    rng = random.Random(1)
    trials = (("2020-12", schema(rng), [value(rng) for _ in range(20)]) for _ in range(1500))
    return compare_verdicts(tool_argument(__doc__), trials)


if __name__ == "__main__":
    sys.exit(main())

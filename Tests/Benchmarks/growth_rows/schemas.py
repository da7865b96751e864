"""Large schemas, and bodies with many faults."""

import json

from growth_rows import Files, Row, one_body, ref, word


def near_misses(size: int) -> Files:
    values = [f"state_{word(number)}" for number in range(size)]
    return one_body({"type": "array", "items": {"enum": values}}, [value + "s" for value in values])


def chain(size: int) -> Files:
    links = {word(n): {"allOf": [ref(word(n + 1))], "properties": {word(n): {"type": "integer"}}} for n in range(size)}
    return one_body(ref(word(0)), {word(0): 1}, links | {word(size): {"type": "object"}})


def wrong_items(size: int) -> Files:
    return one_body({"type": "array", "items": {"type": "string"}}, json.dumps(list(range(size))))


VALIDATE = "validate fixtures/shop/getItem/200.json --operation getItem --status 200"
ROWS = [
    Row("an `enum` of n, and n near misses", near_misses, 100, "check", 1),
    Row("a chain of n `allOf` references", chain, 100, "check"),
    Row("n wrong items on one line", wrong_items, 50_000, VALIDATE, 1),
    Row("n wrong items on one line, each shown", wrong_items, 5_000, "check --verbose", 1),
]

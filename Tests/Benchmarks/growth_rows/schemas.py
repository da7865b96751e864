"""Large schemas, and bodies with many faults."""

import json

from growth_rows import Files, Json, Row, contract, getter, one_body, ref, word


def list_of(schema: Json) -> Json:
    return {"type": "array", "items": schema}


def near_misses(size: int) -> Files:
    values = [f"state_{word(number)}" for number in range(size)]
    return one_body(list_of({"enum": values}), [value + "s" for value in values])


def chain(size: int) -> Files:
    links = {word(n): {"allOf": [ref(word(n + 1))], "properties": {word(n): {"type": "integer"}}} for n in range(size)}
    return one_body(ref(word(0)), {word(0): 1}, links | {word(size): {"type": "object"}})


def wrong_items(size: int) -> Files:
    return one_body(list_of({"type": "string"}), json.dumps(list(range(size))))


def incomplete_objects(size: int) -> Files:
    fields = {"id": {"type": "integer"}, "title": {"type": "string"}}
    return one_body(list_of({"required": ["id", "title"], "properties": fields}), [{"id": n} for n in range(size)])


def repeated_keys(size: int) -> Files:
    return one_body({}, "[" + ",".join(['{"id": 1, "id": 2}'] * size) + "]")


def unexpected_keys(size: int) -> Files:
    return one_body(
        {"properties": {"id": {}}, "additionalProperties": False}, {word(n) + str(n): 1 for n in range(size)}
    )


def wrong_events(size: int) -> Files:
    stream = getter("getFeed", {"type": "object", "properties": {"id": {"type": "string"}}}, "text/event-stream")
    return {
        "contracts/shop.json": contract({"/feed": stream}),
        "fixtures/shop/getFeed/200.sse": "".join(f'data: {{"id": {n}}}\n\n' for n in range(size)),
    }


def misspelled_keys(size: int) -> Files:
    names = [f"field_{word(number)}" for number in range(size)]
    return one_body({"required": names, "properties": {name: {} for name in names}}, {name + "s": 1 for name in names})


def wrong_numbers(size: int) -> Files:
    return one_body(list_of({"enum": list(range(size))}), [number + 0.5 for number in range(size)])


def tagged_union(size: int) -> Files:
    """Every other value has a tag that no branch knows."""
    names = [word(number) for number in range(size)]
    kinds = {name: {"type": "object", "properties": {"kind": {"const": name}}} for name in names}
    union: Json = {"oneOf": [ref(name) for name in names]}
    union["discriminator"] = {"propertyName": "kind", "mapping": {name: ref(name)["$ref"] for name in names}}
    return one_body(list_of(union), [{"kind": name + "s" * (n % 2)} for n, name in enumerate(names)], kinds)


def many_parts(size: int) -> Files:
    parts = [{"required": [word(n)], "properties": {word(n): {"type": "integer"}}} for n in range(size)]
    return one_body({"allOf": parts}, {word(n): 1 if n else "one" for n in range(size)})


def broken_references(size: int) -> Files:
    schemas = {f"Item_{word(n)}": {"properties": {"next": ref(f"Item_{word(n)}s")}} for n in range(size)}
    return one_body({"type": "object"}, {}, schemas)


def identified_schemas(size: int) -> Files:
    schemas = {word(n): {"$id": f"https://shop.example/{n}", "properties": {"id": {}}} for n in range(size)}
    return one_body({"type": "object"}, {}, schemas)


VALIDATE = "validate fixtures/shop/getItem/200.json --operation getItem --status 200"
ROWS = [
    Row("an `enum` of n, and n near misses", near_misses, 100, "check", 1),
    Row("an `enum` of n, and n near misses, each shown", near_misses, 1000, "check --verbose", 1, "did you mean"),
    Row("a chain of n `allOf` references", chain, 100, "check"),
    Row("n wrong items on one line", wrong_items, 50_000, VALIDATE, 1, "in all"),
    Row("n wrong items on one line, each shown", wrong_items, 5_000, "check --verbose", 1),
    Row("n objects that lack a key", incomplete_objects, 50_000, "check", 1, "in all"),
    Row("n objects that repeat a key", repeated_keys, 50_000, "check", 1, "in all"),
    Row("n unexpected keys", unexpected_keys, 50_000, "check", 1),
    Row("n wrong events", wrong_events, 20_000, "check", 1, "in all"),
    Row("n required keys, all misspelled", misspelled_keys, 1000, "check", 1, "misspelling"),
    Row("an `enum` of n numbers, and n others", wrong_numbers, 5000, "check", 1, "in all"),
    Row("n values of a union with n tags", tagged_union, 1000, "check", 1, "in all"),
    Row("an object of n keys, and an `allOf` of n parts", many_parts, 1000, "check", 1, "1 error"),
    Row("n broken references", broken_references, 500, "check", 0, "did you mean"),
    Row("n schemas with an `$id`", identified_schemas, 1000, "check"),
]

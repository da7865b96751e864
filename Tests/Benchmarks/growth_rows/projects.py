"""Large projects, and the commands that set one up or add to it."""

import json

from growth_rows import Files, Json, Row, capture, contract, getter, many_operations, word

MARK = {"info": {"title": "Shop", "version": "1", "x-inferred-by": "stubwright"}}


def item(number: int) -> Json:
    return {"id": 1, word(number): "x"}


def fixtures(size: int) -> Files:
    return {f"fixtures/shop/get{word(n)}/200.json": item(n) for n in range(size)}


def operations(size: int) -> Files:
    configuration = {"generate": [{"output": "API.swift", "optional": True}]}
    return {"contracts/shop.json": many_operations(size), "stubwright.yaml": configuration} | fixtures(size)


def faulty_fixtures(size: int) -> Files:
    return {"contracts/shop.json": many_operations(size)} | {path: {"id": "1"} for path in fixtures(size)}


def commented_fixtures(size: int) -> Files:
    return {"contracts/shop.json": many_operations(size)} | {path: '{"id": 1,} // one' for path in fixtures(size)}


def no_fixtures(size: int) -> Files:
    return {"contracts/shop.json": many_operations(size)}


def patterns(size: int) -> Files:
    entries = [{"files": f"T/{word(n)}*.json", "operation": f"get{word(n)}", "status": 200} for n in range(size)]
    files = {f"T/{word(n)}-one.json": item(n) for n in range(size)}
    return no_fixtures(size) | {"stubwright.yaml": {"fixtures": entries}} | files


def ignored_files(size: int) -> Files:
    drafts = [f"fixtures/shop/get{word(number)}/draft-{word(number)}.json" for number in range(size)]
    return no_fixtures(size) | fixtures(size) | dict.fromkeys(drafts, "{") | {"stubwright.yaml": {"ignore": drafts}}


def contracts(size: int) -> Files:
    one = contract({"/item": getter("getItem", {"type": "object"})})
    names = [word(number) for number in range(size)]
    return {f"contracts/{name}.json": one for name in names} | {f"fixtures/{n}/getItem/200.json": {} for n in names}


def overlay_actions(size: int) -> Files:
    targets = [f"$.components.schemas.{word(number)}.properties.name" for number in range(size)]
    actions = [{"target": target, "update": {"maxLength": 9}} for target in targets]
    return {
        "api.json": many_operations(size),
        "fixes.json": {"overlay": "1.0.0", "info": {"title": "Fixes", "version": "1"}, "actions": actions},
        "stubwright.yaml": {"contracts": {"shop": {"file": "api.json", "overlays": ["fixes.json"]}}},
    }


def loose_files(size: int) -> Files:
    return {"api.json": many_operations(size)} | {f"Tests/{word(n)}.json": item(n) for n in range(size)}


def alike_names(size: int) -> Files:
    paths = {f"{name}/detail": path for name, path in many_operations(size)["paths"].items()}
    files = {f"Tests/{word(number)}-detail.json": item(number) for number in range(size)}
    return {"api.json": many_operations(size) | {"paths": paths}} | files


def new_files(size: int) -> Files:
    """Every other file has its entry already."""
    entry = "  - {{files: Tests/{0}.json, operation: get{0}, status: 200}}\n"
    entries = "".join(entry.format(word(number)) for number in range(0, size, 2))
    return loose_files(size) | {"stubwright.yaml": "contracts:\n  shop: api.json\nfixtures:\n" + entries}


def wide_sample(size: int) -> Files:
    return {"sample.json": {word(n): {word(n + 1): 1, "x": "s"} if n % 2 else [{word(n): True}] for n in range(size)}}


def inferred_contract(size: int) -> Files:
    return wide_sample(size) | {"api.json": many_operations(size) | MARK}


def different_bodies(size: int) -> Files:
    calls = [("/item", "application/json", json.dumps({"id": number})) for number in range(size)]
    paths = {"/item": getter("getItem", {"type": "object"})}
    return {"contracts/shop.json": contract(paths), "capture.har": capture(calls)}


def unknown_operations(size: int) -> Files:
    return {"capture.har": capture([(f"/{word(n)}", "application/json", json.dumps(item(n))) for n in range(size)])}


def envelopes(size: int) -> Files:
    bodies = [json.dumps({"ok": True, "data": item(number)}) for number in range(size)]
    return {"capture.har": capture([(f"/{word(n)}", "application/json", body) for n, body in enumerate(bodies)])}


def known_operations(size: int) -> Files:
    return no_fixtures(size) | unknown_operations(size)


INFER = "infer sample.json --operation 'GET /sample'"
ROWS = [
    Row("n operations with a fixture each", operations, 500, "generate", prints="Wrote"),
    Row("n operations with a fixture each", operations, 500, "check"),
    Row("n operations with a fixture each", operations, 500, "lint"),
    Row("n operations with a fixture each", operations, 500, "list", prints="100%"),
    Row("n operations with a fixture each, and a floor", operations, 500, "check --min-coverage 100"),
    Row("n faulty fixtures", faulty_fixtures, 300, "baseline", prints="accepts"),
    Row("n fixtures with comments", commented_fixtures, 200, "lint --fix", prints="Mended"),
    Row("n operations with no fixture", no_fixtures, 200, "sample --write", prints="wrote"),
    Row("n entries `files: T/NAME*.json` in one folder", patterns, 30, "check"),
    Row("n entries `files: T/NAME*.json` in one folder", patterns, 30, "lint T"),
    Row("n patterns under `ignore`", ignored_files, 200, "check"),
    Row("n contracts", contracts, 200, "check"),
    Row("n contracts", contracts, 200, "lint fixtures"),
    Row("n contracts", contracts, 200, "list"),
    Row("n contracts", contracts, 200, "init", prints="in place"),
    Row("n overlay actions", overlay_actions, 100, "list"),
    Row("n loose files, and n operations", loose_files, 100, "init", prints="bound"),
    Row("n loose files, with a word in every name", alike_names, 100, "init", prints="bound"),
    Row("n loose files, half of them new", new_files, 100, "init --update", prints="bound"),
    Row("a sample with n keys", wide_sample, 500, INFER),
    Row("a sample with n keys, added to n operations", inferred_contract, 300, INFER + " --output api.json"),
    Row("n different bodies of one operation", different_bodies, 500, "import capture.har", prints="Imported"),
    Row("n captured operations of a contract", known_operations, 200, "import capture.har", prints="Imported"),
    Row("n captured operations, and no contract", unknown_operations, 200, "import capture.har", prints="Imported"),
    Row("n captured operations, in one envelope", envelopes, 200, "import capture.har", prints="Imported"),
]

"""Many requests, large messages, many secrets, and contracts with many parts."""

import base64
import hashlib
import json

from growth_rows import SERVER, Files, Json, Row, capture, contract, getter, many_operations, one_body, ref, word

INTEGER = {"type": "integer"}
NO_CONTENT = {"204": {"description": "Done"}}


def token(number: int) -> str:
    return hashlib.sha256(str(number).encode()).hexdigest()


def pairs(items: dict[str, str]) -> Json:
    return [{"name": name, "value": value} for name, value in items.items()]


def calls(document: Json, paths: list[str]) -> Files:
    exchanges = [(path, "application/json", '{"id": 1}') for path in paths]
    return {"api.json": document, "capture.har": capture(exchanges)}


def one_call(operation: Json, request: Json, response: Json = None) -> Files:
    """A contract with only `POST /item`, and a HAR file of one call to it."""
    entry = {
        "request": {"method": "POST", "url": f"{SERVER}/item", "headers": []} | request,
        "response": {"status": 204, "headers": []} | (response or {}),
    }
    return {
        "api.json": contract({"/item": {"post": {"responses": NO_CONTENT} | operation}}),
        "capture.har": {"log": {"version": "1.2", "entries": [entry]}},
    }


def in_project(files: Files) -> Files:
    return {"contracts/shop.json": files["api.json"], "fixtures/shop/capture.har": files["capture.har"]}


def matching_entries(size: int) -> Files:
    return in_project(calls(many_operations(size), [f"/{word(n)}" for n in range(size)]))


def spanning_entries(size: int) -> Files:
    paths = {f"/{{+parent}}/{word(n)}": getter(word(n), {}) for n in range(size)}
    return in_project(calls(contract(paths), [f"/shops/{n}/{word(n)}" for n in range(size)]))


def unmatched_entries(size: int) -> Files:
    return in_project(calls(many_operations(size), [f"/other/{n}" for n in range(size)]))


def misspelled_entries(size: int) -> Files:
    paths = {f"/{word(n)}/{{id}}/items": getter(word(n), INTEGER) for n in range(size)}
    return in_project(calls(contract(paths), [f"/{word(n)}x/{n}/item" for n in range(size)]))


def numbered_entries(size: int) -> Files:
    paths = {f"/resource{n}": getter(word(n), INTEGER) for n in range(size)}
    return in_project(calls(contract(paths), [f"/resources{n}" for n in range(size)]))


def patterns(size: int) -> Files:
    paths = {f"/{word(n // 2)}/{'{id}' if n % 2 else 'mine'}": getter(word(n), INTEGER) for n in range(size)}
    output = {"output": "API.swift", "backend": "ohhttpstubs"}
    return {"contracts/shop.json": contract(paths), "stubwright.yaml": {"generate": [output]}}


def parameters(place: str, size: int) -> Json:
    return {"parameters": [{"name": word(n), "in": place, "required": True, "schema": INTEGER} for n in range(size)]}


def query(size: int) -> Files:
    """A third each are wrong, misspelled and right."""
    fields = [[f"{word(n)}=x", f"{word(n)}1=1", f"{word(n)}=1"][n % 3] for n in range(size)]
    return in_project(one_call(parameters("query", size), {"url": f"{SERVER}/item?{'&'.join(fields)}"}))


def repeated_parameter(size: int) -> Files:
    listed = {"name": "id", "in": "query", "schema": {"type": "array", "items": INTEGER}}
    return in_project(one_call({"parameters": [listed]}, {"url": f"{SERVER}/item?" + "&".join(["id=x"] * size)}))


def headers(size: int) -> Files:
    sent = {word(n) + "1" * (n % 2): "x" for n in range(size)}
    return in_project(one_call(parameters("header", size), {"headers": pairs(sent)}))


def cookies(size: int) -> Files:
    return in_project(
        one_call(parameters("cookie", size), {"cookies": pairs({word(n): token(n) for n in range(size)})})
    )


def posted(media_type: str, text: str, size: int) -> Files:
    """Every other field is declared, with an entry of `encoding`."""
    names = [word(n) for n in range(0, size, 2)]
    entry = {
        "schema": {"type": "object", "properties": dict.fromkeys(names, INTEGER)},
        "encoding": {name: {"contentType": "text/plain"} for name in names},
    }
    body = {"requestBody": {"content": {media_type.split(";")[0]: entry}}}
    return in_project(one_call(body, {"postData": {"mimeType": media_type, "text": text}}))


def form(size: int) -> Files:
    return posted("application/x-www-form-urlencoded", "&".join(f"{word(n)}=x" for n in range(size)), size)


def multipart(size: int) -> Files:
    parts = "".join(f'--b\r\nContent-Disposition: form-data; name="{word(n)}"\r\n\r\nx\r\n' for n in range(size))
    return posted("multipart/form-data; boundary=b", parts + "--b--\r\n", size)


def events(size: int) -> Files:
    schema = {"type": "object", "properties": {"id": INTEGER}}
    stream = "".join(f"data: {json.dumps({'id': 'x', 'token': token(n)})}\n\n" for n in range(size))
    return {
        "contracts/shop.json": contract({"/item": getter("getItem", schema, "text/event-stream")}),
        "fixtures/shop/getItem/200.sse": stream,
    }


def wide_body(size: int) -> Files:
    names = [word(n) for n in range(size)]
    return one_body({"properties": dict.fromkeys(names, INTEGER)}, dict.fromkeys(names, 1) | {names[0]: "x"})


def rotating_cookie(size: int) -> Files:
    def page(number: int) -> str:
        return json.dumps([{"id": number * 50 + n, "name": f"Item {n}", "note": "ordinary words"} for n in range(50)])

    file = capture([(f"/pages/{number}", "application/json", page(number)) for number in range(size)])
    for number, entry in enumerate(file["log"]["entries"]):
        entry["response"]["headers"] = pairs({"Set-Cookie": f"balancer={token(number)}"})
    return {"capture.har": file}


def links(size: int) -> Files:
    text = "".join(f"<link>{SERVER}/files/{n}?token={token(n)}</link>" for n in range(size))
    return {"capture.har": capture([("/feed", "application/xml", f"<feed>{text}</feed>")])}


def marked_secrets(size: int) -> Files:
    """Only the contract tells these secrets, and all start alike."""
    schema = {"type": "object", "properties": {"code": {"type": "string", "format": "password"}}}
    exchanges = [(f"/{word(n)}", "application/json", json.dumps({"code": f"code-{token(n)}"})) for n in range(size)]
    paths = {f"/{word(n)}": getter(word(n), schema) for n in range(size)}
    return {"contracts/shop.json": contract(paths), "capture.har": capture(exchanges)}


def slips(size: int) -> Files:
    document = many_operations(size)
    for name, schema in document["components"]["schemas"].items():
        schema |= {"requierd": schema.pop("required"), name: 1}
    return {"contracts/shop.json": document}


def stray_paths(size: int) -> Files:
    document = many_operations(size)
    return {"contracts/shop.json": document.pop("paths") | document}


def security_schemes(size: int) -> Files:
    document = many_operations(size)
    schemes = {word(n): {"type": "apiKey", "in": "header", "name": word(n)} for n in range(size)}
    document["components"]["securitySchemes"] = schemes
    for path, item in document["paths"].items():
        item["get"]["security"] = [{path[1:]: []}]
    return in_project(calls(document, list(document["paths"])))


def examples(size: int) -> Files:
    item = getter("getItem", {"type": "object", "properties": {"id": INTEGER}})
    wrong = {word(n): {"value": {"id": "x", "token": token(n)}} for n in range(size)}
    item["get"]["responses"]["200"]["content"]["application/json"]["examples"] = wrong
    return {"contracts/shop.json": contract({"/item": item})}


def referenced_files(size: int) -> Files:
    paths = {f"/{word(n)}": getter(word(n), {"$ref": f"../parts/{word(n)}.json"}) for n in range(size)}
    parts = {f"parts/{word(n)}.json": {"type": "object", "requierd": ["id"]} for n in range(size)}
    return {"contracts/shop.json": contract(paths)} | parts


def encrypted_values(size: int) -> Files:
    """Every other value is only encoded."""
    secret = {"type": "string", "x-encrypted": {"algorithm": "aes-gcm"}}
    values = [token(n).encode() if n % 2 else bytes.fromhex(token(n)) for n in range(size)]
    body = {word(n): base64.b64encode(value).decode() for n, value in enumerate(values)}
    return one_body({"properties": dict.fromkeys(body, ref("Secret"))}, body, {"Secret": secret})


ROWS = [
    Row("n operations, and a HAR entry for each", matching_entries, 500, "check"),
    Row("n operations under a variable with slashes, and an entry for each", spanning_entries, 500, "check"),
    Row("n operations, and n HAR entries that match none", unmatched_entries, 100, "check", 1, "no operation"),
    Row("n operations, and a misspelled path for each", misspelled_entries, 300, "check", 1, "no operation"),
    Row("n numbered operations, and a misspelled path for each", numbered_entries, 300, "check", 1, "no operation"),
    Row("n operations, each routed by a pattern", patterns, 300, "generate"),
    Row("n query parameters, wrong or misspelled", query, 500, "check", 1, "lacks the query"),
    Row("one parameter, given wrongly n times", repeated_parameter, 2_000, "check", 1, "must be an integer"),
    Row("n headers, wrong or misspelled", headers, 500, "check", 1, "lacks the header"),
    Row("n cookies, each a secret", cookies, 500, "check", 1, "must be an integer"),
    Row("n form fields", form, 1_000, "check", 1, "must be an integer"),
    Row("n parts of a multipart body", multipart, 1_000, "check", 1, "must be an integer"),
    Row("n events, each with a fault and a secret", events, 1_000, "check", 1, "must be an integer"),
    Row("a fault in an object of n declared keys", wide_body, 2_000, "check", 1, "must be an integer"),
    Row("n entries, each with a new cookie", rotating_cookie, 100, "import capture.har"),
    Row("one line of XML with n links that hold `?token=`", links, 300, "import capture.har"),
    Row("n bodies, each with a secret that the contract marks", marked_secrets, 200, "import capture.har"),
    Row("n schemas, each with two slips", slips, 200, "lint", 0, "requierd"),
    Row("n paths that stand outside `paths`", stray_paths, 500, "lint", 0, "likewise"),
    Row("n security schemes, and a request that lacks each", security_schemes, 300, "check", 1, "no credentials"),
    Row("n wrong examples, each with a secret", examples, 500, "lint --verbose", 0, "in the example"),
    Row("n referenced files, each with a slip", referenced_files, 200, "lint", 0, "requierd"),
    Row("n encrypted values", encrypted_values, 1_000, "check", 1, "only encoded"),
]

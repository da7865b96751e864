#!/usr/bin/env python3
"""Measure `serve` under wrk, beside nginx sending the same bytes unchecked and Specmatic's mock.

Each request differs from the last, in its path or its body, and both checking servers must first refuse a bad one.
Every server listens on 127.0.0.1 only. The run fails below an eighth of nginx's rate, or if memory grows.
"""

import argparse
import http.client
import json
import os
import re
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlparse

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "Tools"))

from peers import SPECMATIC_ENVIRONMENT, specmatic_command
from support.corpus import corpus_folder
from support.serving import serving
from support.tally import write

ROUNDS = 3
SECONDS = 2
MILLION = 1_000_000
LEAST_SHARE = 1 / 8
CONTRACT = """\
openapi: 3.0.3
info: {title: Books, version: "1"}
paths:
  /books/{id}:
    get:
      operationId: getBook
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer, minimum: 1}}
        - {name: lang, in: query, schema: {type: string, enum: [en, fr]}}
      responses:
        "200": {description: A book, content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}}
  /books:
    post:
      operationId: addBook
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}}
      responses:
        "200": {description: Added, content: {application/json: {schema: {$ref: "#/components/schemas/Book"}}}}
components:
  schemas:
    Book:
      type: object
      required: [id, title, tags]
      properties:
        id: {type: integer, minimum: 1}
        title: {type: string, minLength: 1}
        published: {type: string, format: date}
        tags: {type: array, items: {type: string}}
"""
BOOK = json.dumps({"id": 7, "title": "A Field Guide to Tea", "published": "2024-03-01", "tags": ["food", "travel"]})
# wrk's scripts. They make their requests beforehand, so that wrk is as quick as it is with one.
SCRIPT = """
local requests, sent = {}, 0
function init()
  for n = 1, 5000 do requests[n] = wrk.format(%s) end
end
function request()
  sent = sent + 1
  return requests[sent %% #requests + 1]
end
"""
WORKLOADS = {
    "GET": '"GET", "/books/" .. n .. "?lang=en", {Accept = "application/json"}',
    "POST": '"POST", "/books", {["Content-Type"] = "application/json"}, ([=[' + BOOK + ']=]):gsub("7", n, 1) .. ""',
}
NGINX = """
daemon off; worker_processes auto; pid nginx.pid; error_log /dev/null;
events {}
http {
    access_log off; keepalive_requests 1000000;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server { listen 127.0.0.1:%d; default_type application/json; location / { return 200 '%s'; } }
}
"""


def ask(url: str, method: str, target: str, body: str | None = None) -> tuple[int, str]:
    connection = http.client.HTTPConnection(urlparse(url).netloc, timeout=30)
    try:
        connection.request(method, target, body, {"Content-Type": "application/json"} if body else {})
        answer = connection.getresponse()
        return answer.status, answer.read().decode()
    finally:
        connection.close()


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def peer(command: list[str], folder: Path, port: int) -> Iterator[str]:
    url = f"http://127.0.0.1:{port}"
    environment = os.environ | SPECMATIC_ENVIRONMENT
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=quiet, stderr=quiet) as process:
        try:
            deadline = time.monotonic() + 90
            while True:
                try:
                    ask(url, "GET", "/books/1")
                    break
                except ConnectionError:
                    if process.poll() is not None or time.monotonic() > deadline:
                        sys.exit(f"{command[0]} did not listen")
                    time.sleep(0.1)
            yield url
        finally:
            process.terminate()


def nginx(folder: Path) -> tuple[list[str], Path, int]:
    port = free_port()
    write(folder, {"nginx.conf": NGINX % (port, BOOK)})
    return (
        [shutil.which("nginx") or "/usr/sbin/nginx", "-p", str(folder), "-e", "stderr", "-c", "nginx.conf"],
        folder,
        port,
    )


def specmatic(folder: Path) -> tuple[list[str], Path, int]:
    port = free_port()
    write(folder, {"books.yaml": CONTRACT})
    return specmatic_command("mock", "books.yaml", "--host", "127.0.0.1", "--port", str(port)), folder, port


def load(url: str, script: Path, seconds: int = SECONDS) -> tuple[int, float]:
    """How many requests were answered, and how many a second."""
    command = ["wrk", "-t1", "-c16", f"-d{seconds}s", "--timeout", "10s", "-s", str(script), url]
    output = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    found = re.search(r"(\d+) requests in .*Requests/sec: +([\d.]+)", output, re.DOTALL)
    if not found or "Non-2xx" in output or "Socket errors" in output:
        sys.exit(f"not every request to {url} succeeded:\n{output}")
    return int(found[1]), float(found[2])


def compare_rates(tool: str, project: Path, scratch: Path) -> bool:
    with ExitStack() as stack:
        urls = {
            "serve --quiet": stack.enter_context(serving(tool, project, "--quiet")).url,
            "serve": stack.enter_context(serving(tool, project)).url,
            "nginx": stack.enter_context(peer(*nginx(scratch / "nginx"))),
        }
        for name, url in urls.items():
            if ask(url, "GET", "/books/1") != (200, BOOK):
                sys.exit(f"{name} does not send the fixture")
        rates = measure(urls, scratch)
    # It has the machine to itself, since its compiler goes on working between requests.
    with peer(*specmatic(scratch / "specmatic")) as url:
        for workload in WORKLOADS:
            load(url, scratch / workload, seconds=8)
        rates |= measure({"Specmatic": url}, scratch)
    print("| Requests a second | " + " | ".join(f"{workload} | Of nginx's" for workload in WORKLOADS) + " |")
    shares = {key: rate / rates["nginx", key[1]] for key, rate in rates.items()}
    for name in dict.fromkeys(name for name, _ in rates):
        cells = [f"{rates[name, workload]:,.0f} | {shares[name, workload]:.1%}" for workload in WORKLOADS]
        print(f"| {name} | {' | '.join(cells)} |")
    return all(share >= LEAST_SHARE for (name, _), share in shares.items() if name.startswith("serve"))


def measure(urls: dict[str, str], scratch: Path) -> dict[tuple[str, str], float]:
    """The median rate of each server under each workload, from alternating runs."""
    for name, url in urls.items():
        statuses = [ask(url, "GET", "/books/tea")[0], ask(url, "POST", "/books", '{"id": "7"}')[0]]
        if name != "nginx" and not all(400 <= status < 500 for status in statuses):
            sys.exit(f"{name} does not check its requests")
    jobs = [(name, workload) for workload in WORKLOADS for name in urls]
    rounds = [[load(urls[name], scratch / workload)[1] for name, workload in jobs] for _ in range(ROUNDS)]
    return dict(zip(jobs, map(statistics.median, zip(*rounds, strict=True)), strict=True))


def measure_memory(tool: str, project: Path, scratch: Path) -> bool:
    sizes: list[tuple[int, float]] = []
    with serving(tool, project) as server:
        while not sizes or sizes[-1][0] < MILLION:
            count = sum(load(server.url, scratch / workload)[0] for workload in WORKLOADS)
            resident = subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.process.pid)])
            sizes.append((count + (sizes[-1][0] if sizes else 0), int(resident) / 1024))
    (early, first), (late, last) = sizes[0], sizes[-1]
    print(f"Memory: {first:.1f} MB after {early:,} requests, {last:.1f} MB after {late:,}")
    return last <= first + 4


def measure_start(tool: str, scratch: Path) -> None:
    times = []
    for _ in range(11):
        start = time.perf_counter()
        with serving(tool, scratch, "--contract", str(next(corpus_folder().glob("apis/stripe/*.yaml")))):
            times.append(time.perf_counter() - start)
    print(f"Time to listen on Stripe's description: {1000 * statistics.median(times):.0f} ms")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    tool = str(parser.parse_args().tool.resolve())
    with tempfile.TemporaryDirectory() as name:
        scratch = write(Path(name), {workload: SCRIPT % arguments for workload, arguments in WORKLOADS.items()})
        fixtures = {f"fixtures/books/{operation}/200.json": BOOK for operation in ("getBook", "addBook")}
        project = write(scratch / "project", {"contracts/books.yaml": CONTRACT} | fixtures)
        measure_start(tool, scratch)
        is_quick, is_flat = compare_rates(tool, project, scratch), measure_memory(tool, project, scratch)
    if not is_quick:
        print("FAILED: serve is below an eighth of nginx's rate")
    if not is_flat:
        print("FAILED: the memory of serve grows")
    return 0 if is_quick and is_flat else 1


if __name__ == "__main__":
    sys.exit(main())

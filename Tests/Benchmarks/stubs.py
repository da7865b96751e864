#!/usr/bin/env python3
"""Measure what generated stubs cost a test target: compiling them, and answering requests in a debug build.

CPU time depends little on other work on the machine. Each figure stands beside a peer from the same run:
a file with one operation for compiling, and a bare URLProtocol that checks nothing for requests.
"""

import argparse
import json
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "Tools"))

from support.corpus import corpus_folder
from support.swift_compiler import DebugLibrary, require

RUNS = 5
DRIVER = """
    import StubwrightStubs

    final class Bare: URLProtocol {
        override class func canInit(with request: URLRequest) -> Bool { true }
        override class func canonicalRequest(for request: URLRequest) -> URLRequest { request }
        override func stopLoading() {}
        override func startLoading() {
            let response = HTTPURLResponse(url: request.url!, statusCode: 200, httpVersion: nil, headerFields: nil)!
            client?.urlProtocol(self, didReceive: response, cacheStoragePolicy: .notAllowed)
            client?.urlProtocol(self, didLoad: Data("{}".utf8))
            client?.urlProtocolDidFinishLoading(self)
        }
    }

    var request = URLRequest(url: URL(string: "https://api.stripe.com/v1/customers")!)
    request.httpMethod = "POST"
    request.setValue("application/x-www-form-urlencoded", forHTTPHeaderField: "Content-Type")
    request.httpBody = Data("name=Example&email=a%40mail.example&address[city]=Paris&metadata[plan]=gold".utf8)

    // The first request's time includes making the stubs, which is when the contract may be read.
    func now() -> (elapsed: Double, cpu: Double) {
        (Double(DispatchTime.now().uptimeNanoseconds) / 1e6, Double(clock()) / 1e3)
    }
    var start = now()
    var stubs: Stubs?
    let configuration: URLSessionConfiguration
    if CommandLine.arguments[1] == "stubs" {
        stubs = Stubs(unreported: StripeAPI.contract)
        stubs!.add(StripeAPI.postCustomers.ok)
        configuration = stubs!.configuration
    } else {
        configuration = .ephemeral
        configuration.protocolClasses = [Bare.self]
    }
    let session = URLSession(configuration: configuration)
    for _ in 0..<201 {
        _ = try await session.data(for: request)
        let end = now()
        print(end.elapsed - start.elapsed, end.cpu - start.cpu)
        start = now()
    }
    // One wrong request shows that those above were being checked.
    request.httpBody = Data("balance=much".utf8)
    _ = try await session.data(for: request)
    precondition(stubs?.finish().count ?? 1 == 1)
"""


def write_project(folder: Path, items: int) -> Path:
    """One operation, whose fixture has 100 bytes for each item."""
    operation = {"operationId": "list", "responses": {"200": {"content": {"application/json": {}}}}}
    fixture = folder / "fixtures/list/list/200.json"
    contract = folder / "contracts/list.json"
    for file in (fixture, contract):
        file.parent.mkdir(parents=True)
    contract.write_text(json.dumps({"openapi": "3.1.0", "paths": {"/list": {"get": operation}}}), encoding="utf-8")
    rows = [
        {"id": 100_000 + number, "name": f'Item "é" {number:05}', "url": "https://a.example/it"}
        for number in range(items)
    ]
    fixture.write_text(json.dumps(rows, indent=2, ensure_ascii=False), encoding="utf-8")
    return contract


def compile_seconds(tool: Path, contract: Path, output: Path, library: DebugLibrary, folder: Path) -> float:
    """Generates a file, and compiles it as a debug build does."""
    require(tool, "generate", "--contract", contract, "--output", output, "--type-name", output.stem, folder=folder)
    flags = [
        "-c",
        "-g",
        "-Onone",
        "-enable-testing",
        "-swift-version",
        "6",
        "-parse-as-library",
        "-module-name",
        "Bench",
    ]
    return require("swiftc", *flags, *library.imports, output, "-o", output.with_suffix(".o")).cpu_seconds


def request_milliseconds(driver: Path, mode: str) -> dict[str, tuple[float, float]]:
    """By each clock, the first request and the later ones, as medians over fresh processes."""
    runs = [[float(word) for word in require(driver, mode).output.split()] for _ in range(RUNS)]
    return {
        clock: (
            statistics.median(times[column] for times in runs),
            statistics.median(time for times in runs for time in times[column + 2 :: 2]),
        )
        for column, clock in enumerate(["elapsed", "CPU"])
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path)
    tool = parser.parse_args().tool.resolve()
    stripe = corpus_folder() / "apis/stripe/spec3.yaml"
    library = DebugLibrary.build()
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary).resolve()
        # The first run fills the compiler's module cache.
        _, small, large = (
            compile_seconds(tool, write_project(work / name, items), work / f"{name}.swift", library, work / name)
            for name, items in [("Warm", 1), ("Small", 1), ("Large", 56_000)]
        )
        megabytes = (work / "Large/fixtures/list/list/200.json").stat().st_size / 1e6
        whole = compile_seconds(tool, stripe, work / "StripeAPI.swift", library, work)
        (work / "main.swift").write_text(DRIVER, encoding="utf-8")
        sources = [work / "main.swift", work / "StripeAPI.swift", *library.objects]
        require("swiftc", "-Onone", *library.imports, *sources, "-o", work / "driver")
        bare, stubbed = (request_milliseconds(work / "driver", mode) for mode in ["bare", "stubs"])
    print("| Generated stubs, debug build | Time | Peer | Ratio |\n| --- | --- | --- | --- |")
    rows = [
        ("Compiling Stripe's API, CPU", whole, small, "s"),
        (f"Compiling a fixture of {megabytes:.1f} MB, CPU", large, small, "s"),
    ]
    for clock, (first, later) in stubbed.items():
        rows.append((f"The first request with Stripe's contract, {clock}", first, bare[clock][0], "ms"))
        rows.append((f"Later requests, median, {clock}", later, bare[clock][1], "ms"))
    for label, value, peer, unit in rows:
        print(f"| {label} | {value:.2f} {unit} | {peer:.2f} {unit} | {value / peer:.1f} |")
    return 0


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Time `stubwright check` beside its peers: whole processes, in alternating runs.

The workloads take about 1.2 GB in a temporary folder. Stripe's description is read from $SHARED/corpus (by default
../shared), and its row is left out where that is absent. Peak memory comes from GNU time.
"""

import argparse
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import Job, alternate, checking

HERE = Path(__file__).resolve().parent
WORKLOADS = {"one-small": "one small fixture", "one-large": "one 19 MB fixture", "many": "5,000 fixtures"}


def blaze() -> str:
    """The native binary: the package's launcher would add Python's start-up."""
    machine = {"aarch64": "arm64"}.get(platform.machine(), platform.machine())
    name = f"jsonschema-{platform.system().lower()}-{machine}"
    binary = next(Path(sys.prefix).glob(f"lib/*/site-packages/sourcemeta_jsonschema/{name}"))
    binary.chmod(0o755)
    return str(binary)


def write_workloads(folder: Path, scale: int) -> None:
    """Also writes the large fixture with a fault in every item, on one line, and both."""
    subprocess.run([sys.executable, HERE / "workloads.py", folder, "--scale", str(scale)], check=True)
    fixture = "fixtures/api/coins/200.n0.json"
    text = (folder / "one-large" / fixture).read_text(encoding="utf-8")
    faulty = text.replace('"CoinName"', '"Title"')
    variants = {"faults": faulty, "line": text.replace("\n", ""), "faults-line": faulty.replace("\n", "")}
    for name, variant in variants.items():
        shutil.copytree(folder / "one-large", folder / name, dirs_exist_ok=True)
        (folder / name / fixture).write_text(variant, encoding="utf-8")


def compare_with_peers(tool: str, folder: Path, runs: int) -> None:
    print("| Workload | Stubwright | Blaze | Ratio | check-jsonschema | Ratio |\n| --- | --- | --- | --- | --- | --- |")
    for name, title in WORKLOADS.items():
        place = folder / name
        ours = checking(tool, place)
        theirs = Job([blaze(), "validate", "schema.json", "fixtures", "--fast", "--format-assertion"], place)
        files = [str(file.relative_to(place)) for file in sorted(place.glob("fixtures/*/*/*.json"))]
        python = Job(
            [str(Path(sys.executable).with_name("check-jsonschema")), "--schemafile", "schema.json", *files], place
        )
        own, peer = alternate([ours, theirs], runs * (10 if name == "one-small" else 1))
        slow = 1000 * python.run()[0]
        print(
            f"| {title} | {own:.1f} ms, {ours.megabytes()} | {peer:.1f} ms, {theirs.megabytes()} | {peer / own:.1f}x "
            f"| {slow:,.0f} ms | {slow / own:.0f}x |",
            flush=True,
        )


def compare_with_libyaml(tool: str, work: Path, runs: int) -> None:
    corpus = Path(os.environ.get("SHARED", "../shared")).resolve() / "corpus"
    if not corpus.is_dir():
        print(f"\nStripe: not measured, since there is no {corpus}")
        return
    place = work / "stripe"
    fixtures = place / "fixtures/stripe/getCustomersCustomer"
    fixtures.mkdir(parents=True, exist_ok=True)
    (place / "contracts").mkdir(exist_ok=True)
    shutil.copyfile(corpus / "apis/stripe/spec3.yaml", place / "contracts/stripe.yaml")
    resources = json.loads((corpus / "recorded/stripe-fixtures/fixtures3.json").read_text())["resources"]
    (fixtures / "200.json").write_text(json.dumps(resources["customer"], indent=2))
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "yaml-0.1"], text=True).split()
    subprocess.run(["clang", "-O2", HERE / "event_loop.c", *flags, "-o", work / "event_loop"], check=True)
    jobs = [checking(tool, place), Job([str(work / "event_loop"), "contracts/stripe.yaml"], place)]
    print("\n| One fixture against Stripe | Stubwright | libyaml's event loop | Ratio |\n| --- | --- | --- | --- |")
    own, bare = alternate(jobs, runs)
    print(f"| 4 MB of YAML | {own:.0f} ms | {bare:.0f} ms | {own / bare:.2f}x |", flush=True)


def compare_scales(tool: str, work: Path) -> None:
    print("\n| Workload | Scale 1 | Scale 10 | Growth |\n| --- | --- | --- | --- |")
    for name in ["one-large", "many", "line", "faults", "faults-line"]:
        jobs = [checking(tool, work / scale / name, int("faults" in name)) for scale in ("1", "10")]
        small, large = alternate(jobs, 5)
        print(f"| {name} | {small:,.0f} ms | {large:,.0f} ms | {large / small:.1f}x |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tool", type=Path)
    parser.add_argument("--runs", type=int, default=40)
    options = parser.parse_args()
    tool = str(options.tool.resolve())
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary).resolve()
        for scale in (1, 10):
            write_workloads(work / str(scale), scale)
        # Or the writing would go on beside the first runs.
        os.sync()
        compare_with_peers(tool, work / "1", options.runs)
        compare_with_libyaml(tool, work, options.runs)
        compare_scales(tool, work)


if __name__ == "__main__":
    main()

"""Random payloads, and the comparison of the tool's verdicts on them with those of jsonschema-rs."""

import json
import random
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import jsonschema_rs

from support.tally import Tally

# A dialect, a schema and payloads.
Trial = tuple[str, Any, list[Any]]
VALIDATORS: dict[str, Any] = {
    "2020-12": jsonschema_rs.Draft202012Validator,
    "draft7": jsonschema_rs.Draft7Validator,
}
KEYS = ["a", "b", "ab", "foo"]
SCALARS: list[Any] = [None, True, False, 0, 1, 2, -3, 2.5, 12, "", "a", "ab", "foo", "é😀"]


def value(rng: random.Random, depth: int = 2) -> Any:
    kind = rng.random()
    if depth == 0 or kind < 0.4:
        return rng.choice(SCALARS)
    if kind < 0.65:
        return [value(rng, depth - 1) for _ in range(rng.randint(0, 3))]
    return {key: value(rng, depth - 1) for key in rng.sample(KEYS, rng.randint(0, 3))}


def refused(tool: Path, dialect: str, rules: Any, payloads: list[Any]) -> set[int] | None:
    """The positions of the payloads that the tool refuses; None if its status and its report disagree."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "schema.json").write_text(json.dumps(rules))
        for index, payload in enumerate(payloads):
            Path(scratch, f"{index}.json").write_text(json.dumps(payload))
        command = [
            str(tool),
            "validate",
            *(f"{index}.json" for index in range(len(payloads))),
            "--schema",
            "schema.json",
        ]
        command += ["--dialect", dialect, "--no-formats", "--format", "json"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, check=False)
    errors = [finding for finding in json.loads(done.stdout)["findings"] if finding["severity"] == "error"]
    return {int(Path(error["file"]).stem) for error in errors} if done.returncode == int(bool(errors)) else None


def no_fetching(uri: str) -> Any:
    raise LookupError(uri)


def compare_verdicts(tool: Path, trials: Iterable[Trial]) -> int:
    """Returns the script's exit status."""
    tally = Tally()
    for dialect, rules, payloads in trials:
        peer = VALIDATORS[dialect](rules, validate_formats=False, retriever=no_fetching)
        ours, text = refused(tool, dialect, rules, payloads), json.dumps(rules)
        for index, payload in enumerate(payloads):
            is_valid = peer.is_valid(payload)
            claim = f"{json.dumps(payload)} is {'valid' if is_valid else 'invalid'}, as the peer says"
            tally.expect(claim, ours is not None and (index not in ours) == is_valid, text)
    return tally.finish()

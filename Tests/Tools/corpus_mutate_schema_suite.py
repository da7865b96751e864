#!/usr/bin/env python3
"""Mutate the payloads of the JSON Schema test suite, and compare the verdicts on them with those of jsonschema-rs."""

import copy
import json
import random
import sys
from collections.abc import Iterator
from typing import Any

from support.corpus import corpus_folder
from support.tally import tool_argument
from support.verdicts import KEYS, Trial, compare_verdicts, value


def mutate(rng: random.Random, data: Any) -> Any:
    """Replaces, drops, adds or repeats one value somewhere inside."""
    if not isinstance(data, (list, dict)) or not data or rng.random() < 0.1:
        return value(rng)
    data = copy.copy(data)
    place: Any = rng.choice(list(data)) if isinstance(data, dict) else rng.randrange(len(data))
    action = rng.random()
    if action < 0.5:
        data[place] = mutate(rng, data[place])
    elif action < 0.7:
        del data[place]
    elif isinstance(data, dict):
        data[rng.choice(KEYS)] = data[place]
    else:
        data.append(data[place])
    return data


def trials(rng: random.Random) -> Iterator[Trial]:
    suite = corpus_folder() / "json-schema-suite/tests"
    for folder, dialect in (("draft2020-12", "2020-12"), ("draft7", "draft7")):
        files = sorted((suite / folder).glob("*.json"))
        if not files:
            sys.exit(f"there is no suite in {suite}")
        for file in files:
            for group in json.loads(file.read_text(encoding="utf-8")):
                text = json.dumps(group["schema"])
                # Those need other documents, which the peer would try to fetch.
                if "localhost" not in text and '"$ref": "http' not in text:
                    payloads = [mutate(rng, test["data"]) for test in group["tests"] for _ in range(4)]
                    yield dialect, group["schema"], payloads


def main() -> int:
    return compare_verdicts(tool_argument(__doc__), trials(random.Random(1)))


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Compare the tool's `pattern` verdicts with node's, on seeded random patterns and strings."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

BATCH = 500
STRINGS_PER_PATTERN = 12
CHARACTERS = [*"aaaabbbcAB01_- .\n\r\téÉσςΣ中\u00a0\u2028🐲", "\ud83d"]
LITERALS = [
    *"aaaabbbcA01_- éς中🐲",
    r"\.",
    r"\n",
    r"\t",
    r"\cJ",
    r"\x61",
    r"\u0062",
    r"\u{1F432}",
    r"\uD83D\uDC32",
    r"\uD83D",
]
SETS = [r"\d", r"\D", r"\w", r"\W", r"\s", r"\S"]
SETS += [r"\p{L}", r"\P{L}", r"\p{Lu}", r"\P{Ll}", r"\p{Nd}", r"\p{Script=Greek}", r"\p{sc=Han}", r"\p{Alphabetic}"]
CLASS_ITEMS = [*"abcA0_ .é🐲", "a-c", "A-Z", "0-9", r"\-", r"\n", r"\b", "α-ω", r"\u0000-\uFFFF", *SETS]
QUANTIFIERS = ["*", "*", "+", "+", "?", "?", "{0}", "{2}", "{0,2}", "{1,3}", "{2,}", "{2,4}", "{1,300}"]

# Node's own search also starts between the halves of a surrogate pair, which ECMA-262 rules out. So the oracle tries
# a sticky match at each code point.
ORACLE = """
const cases = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(cases.map(([source, flags, texts]) => {
    const pattern = new RegExp(source, flags + "uy");
    return texts.map(text => {
        let start = 0;
        return [...text, ""].some(character => {
            pattern.lastIndex = start;
            start += character.length;
            return pattern.test(text);
        });
    });
})));
"""


@dataclass(frozen=True)
class Case:
    body: str
    flags: str
    texts: list[str]

    @property
    def pattern(self) -> str:
        return f"(?{self.flags}){self.body}" if self.flags else self.body


class PatternWriter:
    """Writes one valid pattern. Its alphabet is small, so that random strings often match."""

    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.groups: list[str] = []
        self.is_regular = chance.random() < 0.5

    def alternatives(self, depth: int) -> str:
        branches = range(self.chance.choice([1, 1, 1, 2, 3]))
        lengths = [self.chance.choice([0, 1, 1, 2, 2, 3, 4]) for _ in branches]
        return "|".join("".join(self.term(depth) for _ in range(length)) for length in lengths)

    def term(self, depth: int) -> str:
        roll = self.chance.random()
        if roll < 0.08:
            return self.chance.choice(["^", "$", r"\b", r"\B"])
        if roll < 0.2 and depth > 0 and not self.is_regular:
            return f"(?{self.chance.choice(['=', '!', '<=', '<!'])}{self.alternatives(depth - 1)})"
        atom = self.atom(depth)
        if self.chance.random() < 0.5:
            return atom
        quantifiers = QUANTIFIERS[:-1] if atom.endswith(")") else QUANTIFIERS
        return atom + self.chance.choice(quantifiers) + self.chance.choice(["", "", "?"])

    def atom(self, depth: int) -> str:
        roll = self.chance.random()
        if roll < 0.3 and depth > 0:
            return f"({self.opening()}{self.alternatives(depth - 1)})"
        if roll < 0.45 and self.groups and not self.is_regular:
            return f"(?:{self.chance.choice(self.groups)})"
        if roll < 0.6:
            return self.chance.choice([".", ".", ".", *SETS])
        if roll < 0.72:
            items = self.chance.choices(CLASS_ITEMS, k=self.chance.randrange(4))
            return f"[{self.chance.choice(['', '', '^'])}{''.join(items)}]"
        return self.chance.choice(LITERALS)

    def opening(self) -> str:
        number = len(self.groups) + 1
        opening = self.chance.choice(["?:", "", "", f"?<g{number}>"])
        if opening != "?:":
            self.groups.append(rf"\k<g{number}>" if opening else rf"\{number}")
        return opening


def random_case(chance: random.Random) -> Case:
    body = PatternWriter(chance).alternatives(depth=chance.choice([1, 2, 2, 3]))
    texts = [
        "".join(chance.choices(chance.choice(["ab", "aab1 ", CHARACTERS]), k=chance.randrange(8)))
        for _ in range(STRINGS_PER_PATTERN)
    ]
    flags = "".join(flag for flag in "ims" if chance.random() < 0.1)
    return Case(f"^(?:{body})$" if chance.random() < 0.5 else body, flags, texts)


def node_verdicts(cases: list[Case]) -> list[list[bool]]:
    request = json.dumps([[case.body, case.flags, case.texts] for case in cases])
    answer = subprocess.run(["node", "-e", ORACLE], input=request, stdout=subprocess.PIPE, text=True, check=True)
    verdicts: list[list[bool]] = json.loads(answer.stdout)
    return verdicts


def tool_verdicts(tool: Path, cases: list[Case]) -> list[list[bool]]:
    """Gives each string a property of its own, because the tool folds repeats of a fault in one array."""
    places = [
        (f"p{row}s{column}", case, text) for row, case in enumerate(cases) for column, text in enumerate(case.texts)
    ]
    schema = {"properties": {name: {"pattern": case.pattern} for name, case, _ in places}}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "schema.json").write_text(json.dumps(schema))
        Path(folder, "a.json").write_text(json.dumps({name: text for name, _, text in places}))
        command = [str(tool), "validate", "a.json", "--schema", "schema.json", "--format", "json"]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 1):
        sys.exit(f"{tool} ended with status {result.returncode}:\n{result.stderr}{result.stdout[:2000]}")
    findings = json.loads(result.stdout)["findings"]
    refused = {finding["pointer"] for finding in findings if finding["severity"] == "error"}
    return [[f"/p{row}s{column}" not in refused for column in range(len(case.texts))] for row, case in enumerate(cases)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path, help="the stubwright binary")
    parser.add_argument("--patterns", type=int, default=5000, help="how many patterns to try")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    passed = failed = 0
    for start in range(0, options.patterns, BATCH):
        cases = [random_case(chance) for _ in range(min(BATCH, options.patterns - start))]
        for case, wanted, got in zip(cases, node_verdicts(cases), tool_verdicts(options.tool.resolve(), cases)):
            for text, expected, actual in zip(case.texts, wanted, got):
                if expected == actual:
                    passed += 1
                    continue
                failed += 1
                verb = "should match" if expected else "should not match"
                print(f"FAIL {json.dumps(case.pattern)} {verb} {json.dumps(text)}")
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())

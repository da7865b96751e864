"""Marks each branch of each `#if` in a copy of the sources, so that a compiler says which of them it has compiled."""

import re
from collections.abc import Callable
from pathlib import Path

from support.swift_compiler import run

DIRECTIVE = re.compile(r"\s*#(if|elseif|else|endif)\b")
MARK = re.compile(r"(?m)^\S.*?: warning: branch at (.+:\d+)$")


def mark(path: Path, number: int) -> str:
    return f'#warning("branch at {path}:{number}")'


def marks_in(output: str) -> set[str]:
    return set(MARK.findall(output))


def without_marks(output: str) -> str:
    """Nor the warnings that a copy has its original's name."""
    return re.sub(r"(?m)^.*warning: '#sourceLocation'.*", "", MARK.sub("", output))


class Branches:
    """Those of some files, each named by its file and the line of its directive."""

    def __init__(self, sources: list[Path], scratch: Path) -> None:
        self.lines = {path: path.read_text().split("\n") for path in sources}
        # Only the parser can tell a directive from a line in a string or a comment. So each line that looks like one
        # becomes a mark, and those that the parser reports are real.
        probes = []
        for index, (path, lines) in enumerate(self.lines.items()):
            if any(map(DIRECTIVE.match, lines)):
                probes.append(scratch / f"Probe{index}.swift")
                probes[-1].write_text(
                    "\n".join(
                        line[: line.index("#")] + mark(path, number) if DIRECTIVE.match(line) else line
                        for number, line in enumerate(lines, 1)
                    )
                )
        parsed = run("swiftc", "-frontend", "-parse", *probes)
        if probes and parsed.status != 0:
            raise SystemExit(f"error: each branch of an #if must hold whole statements:\n{parsed.output[-3000:]}")
        self.directives = marks_in(parsed.output)

    def of(self, sources: list[Path]) -> list[str]:
        return [
            f"{path}:{number}"
            for path in sources
            for number, line in enumerate(self.lines[path], 1)
            if self.is_directive(path, number) and "#endif" not in line
        ]

    def is_directive(self, path: Path, number: int) -> bool:
        return f"{path}:{number}" in self.directives

    def marked(self, path: Path, condition: Callable[[str], str] = str, code: Callable[[str], str] = str) -> str:
        """The file with its directives and its other lines rewritten. Diagnostics name the original file and line."""
        lines = []
        for number, line in enumerate(self.lines[path], 1):
            is_directive = self.is_directive(path, number)
            lines.append(condition(line) if is_directive else code(line))
            if is_directive and "#endif" not in line:
                lines.append(mark(path, number))
            if is_directive:
                lines.append(f'#sourceLocation(file: "{path}", line: {number + 1})')
        return "\n".join([f'#sourceLocation(file: "{path}", line: 1)', *lines])

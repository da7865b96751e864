"""Reads from the toolchain's .swiftinterface files which declarations are newer than the deployment targets."""

import functools
import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from support.swift_compiler import require
from support.swift_package import package

VERSION = re.compile(r"\b(macOS|iOS)(?: |, introduced: )(\d+)(?:\.(\d+))?")
AVAILABLE = re.compile(r"@available\([^)]*")
TYPE = re.compile(r"(?:^|\s)(extension|struct|class|enum|protocol|actor) ([\w.]+)")
MEMBER = re.compile(r"(?:^|\s)(?:func `?([^\s(<`]+|[<=]+)`? ?|(init)\??|(subscript)|(?:var|let) `?(\w+)`?:)")


@functools.cache
def resource_folder() -> Path:
    """The toolchain's lib/swift."""
    return Path(json.loads(require("swiftc", "-print-target-info").output)["paths"]["runtimeResourcePath"])


def interface_file(module: str) -> Path:
    paths = resource_folder().glob(f"linux/{module}.swiftmodule/*-gnu.swiftinterface")
    if (path := next(paths, None)) is None:
        raise SystemExit(f"error: the toolchain has no interface file for {module}")
    return path


@dataclass
class Interface:
    """Names are spelt as `swift demangle` spells their owners, with labels: `Swift.String.init(validating:as:)`."""

    new_types: set[str] = field(default_factory=set)
    new_members: set[str] = field(default_factory=set)
    old_members: set[str] = field(default_factory=set)

    def is_new(self, member: str) -> bool:
        """Overloads that differ only in their types share a name, which is new only if all of them are."""
        return member in self.new_members and member not in self.old_members

    def read(self, path: Path, module: str) -> None:
        """The compiler indents each level by two spaces, and puts availability on the lines above a declaration."""
        scopes: list[tuple[str, bool]] = []
        is_marked = False
        for line in path.read_text().splitlines():
            text = line.lstrip()
            depth = (len(line) - len(text)) // 2
            if not text or text.startswith(("#", "//")) or depth > len(scopes):
                continue
            is_marked = is_marked or any(map(is_too_new, AVAILABLE.findall(text)))
            kind, member = TYPE.search(text), MEMBER.search(text)
            if kind is None and member is None:
                is_marked = is_marked and text.startswith("@")
                continue
            del scopes[depth:]
            owner, is_new = scopes[-1] if scopes else (module, False)
            is_new, is_marked = is_new or is_marked, False
            if member and (kind is None or member.start() < kind.start() or kind[2] in ("func", "var")):
                name = next(part for part in member.groups() if part)
                name += (
                    ""
                    if member[4]
                    else labels(text[member.end() :], bare_is_label=name.isidentifier() and not member[3])
                )
                (self.new_members if is_new else self.old_members).add(f"{owner}.{name}")
            elif kind:
                name = kind[2] if kind[1] == "extension" else f"{owner}.{kind[2]}"
                scopes.append((name, is_new))
                if is_new and kind[1] != "extension":
                    self.new_types.add(name)


def is_too_new(attribute: str) -> bool:
    return any(
        [int(major), int(minor or 0)] > [int(part) for part in package().platforms[system.lower()].split(".")]
        for system, major, minor in VERSION.findall(attribute)
    )


def labels(signature: str, bare_is_label: bool = True) -> str:
    """The labels of the first list of parameters, as in `(_:as:)`. An operator's or a subscript's lone name is none."""
    parameters = [""]
    depth = 0
    for character in signature.replace("->", ""):
        depth -= character in ")]>"
        if depth == 0 and character == ")":
            break
        if depth == 0 and character == "(":
            parameters = [""]
        elif depth == 1 and character == ",":
            parameters.append("")
        elif depth == 1:
            parameters[-1] += character
        depth += character in "([<"
    found = ""
    for parameter in parameters if parameters != [""] else []:
        names = re.fullmatch(r"\s*(?:@\S+ )?`?(\w+)`?( `?\w+`?)?:.*", parameter)
        found += f"{names[1]}:" if names and (names[2] or bare_is_label) else "_:"
    return f"({found})"

"""Finds in object files what iOS 15 or macOS 12 lacks, for the modules that cannot be compiled for those systems.

A Linux build ignores availability, so the symbols are compared with the marks in the toolchain's interface files.
"""

import re
import subprocess
from pathlib import Path

from support.swift_compiler import require
from support.swift_interface import Interface, interface_file, labels

MARKED_MODULES = ["Swift", "_Concurrency", "Testing"]
# What no interface file marks.
UNMARKED = {
    "a module that came later": r"\b(_StringProcessing|_RegexParser|RegexBuilder|Synchronization|Observation)\b",
    "the metadata of a function type with typed throws": r"type metadata (accessor )?for .*throws\(",
    "the metadata of a parameterised existential": r"existential shape for|type metadata (accessor )?for .*any [\w.]+<",
    "a runtime function that came later": (
        r"^swift_(getExtended(Function|Existential)TypeMetadata|allocate(Metadata|WitnessTable)Pack"
        r"|task_deinitOnExecutor|getFixedArrayTypeMetadata|initRawStructMetadata)"
    ),
    # Linux's Foundation has no interface file, so these are only the likeliest slips.
    "a part of Foundation that came later": (
        r"\.URL\.(init\(filePath:|append(ing)?(<A[^>]*>)?\((paths?|components?|queryItems):|\w+\(percentEncoded:"
        r"|\w+Directory\.getter)|\.Locale\.(Language|Region|Currency)\b|\.(LocalizedStringResource|Predicate)\b"
    ),
}
# A conformance gets the protocol's own defaults for its newer requirements, which an older system never calls.
INHERITED = re.compile(r"codingContainer\w*\.(de|en)code\w*\(.*Swift\.U?Int128")
NAME = re.compile(r"\b(?:Swift|Testing)(?:\.\w+)+")
MEMBER = re.compile(r"(?:^|[ :])((?:Swift|Testing)(?:\.\w+)*?)(?:<[^()]*?>)?\.(\w+)(?:(\.getter|\.setter)|(?=[<(]))")

SLIPS = """
import Foundation
public func sleep() async throws { try await Task.sleep(for: .seconds(1)) }
public func wide(_ number: Int) -> String { String(Int128(number)) }
public func search(_ text: String) -> Bool { text.firstRange(of: "ab") != nil }
public func text(_ bytes: [UInt8]) -> String? { String(validating: bytes, as: UTF8.self) }
public func name(_ path: AnyKeyPath) -> String { path.debugDescription }
public func file(_ path: String) -> URL { URL(filePath: path) }
public struct Fault: Error {}
public func work() -> Any { [() throws(Fault) -> Void]() }
public func numbers(_ value: Any) -> Bool { value is any Collection<Int> }
"""
CAUGHT = [
    "Swift.Duration",
    "Swift.Int128",
    "a module that came later",
    "Swift.String.init(validating:as:)",
    "Swift.AnyKeyPath.debugDescription",
    "the metadata of a function type with typed throws",
    "the metadata of a parameterised existential",
    "a part of Foundation that came later",
]


def toolchain_interface() -> Interface:
    interface = Interface()
    for module in MARKED_MODULES:
        interface.read(interface_file(module), module)
    # The demangler counts concurrency as part of the standard library.
    for names in (interface.new_types, interface.new_members, interface.old_members):
        names.update([name.replace("_Concurrency.", "Swift.") for name in names])
    return interface


def too_new(objects: list[Path], interface: Interface) -> dict[str, str]:
    """Each newer thing, with a file that uses it. Defined symbols count, since a library may emit code into its client."""
    files: dict[str, str] = {}
    for line in require("nm", "-A", "-P", *objects).output.splitlines():
        path, _, rest = line.partition(": ")
        files.setdefault(rest.partition(" ")[0], Path(path).stem)
    symbols = subprocess.run(
        ["swift", "demangle", "--compact"], input="\n".join(files), capture_output=True, text=True, check=True
    ).stdout.splitlines()
    patterns = {what: re.compile(pattern) for what, pattern in UNMARKED.items()}
    found: dict[str, str] = {}
    for symbol, file in zip(symbols, files.values(), strict=True):
        if INHERITED.search(symbol):
            continue
        faults = [what for what, pattern in patterns.items() if pattern.search(symbol)]
        for name in set(NAME.findall(symbol)):
            faults += interface.new_types.intersection(name.rsplit(".", cut)[0] for cut in range(3))
        if member := MEMBER.search(symbol):
            name = f"{member[1]}.{member[2]}" + ("" if member[3] else labels(symbol[member.end() :]))
            faults += [name] if interface.is_new(name) else []
        for fault in faults:
            found.setdefault(fault, f"{file}: {symbol[:200]}")
    return found

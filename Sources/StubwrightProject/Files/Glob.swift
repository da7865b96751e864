import StubwrightDocument

/// A path with `*`, `?`, `[a-z]`, `{a,b}` and `**`. It compares characters rather than bytes, as `fnmatch` would,
/// because macOS and git disagree on how an accent is composed. An extension matches in either case.
package struct Glob: Sendable {
    /// One list of components for each choice among the braces. Absolute.
    private let alternatives: [[[Character]]]
    /// The folder that a pattern is relative to is taken literally, whatever its name holds.
    private let literal: [String]
    /// For each choice, the path up to its first wildcard. Absolute.
    let folders: [String]

    /// `folder` is absolute.
    package init(_ pattern: String, in folder: String) {
        let patterns: [String] = Self.expandingBraces(Array(pattern))
        literal = Path.components(Path.join(folder, pattern))
        let shield = String(folder.flatMap { "*?[".contains($0) ? ["[", $0, "]"] : [$0] })
        alternatives = patterns.map { Path.components(Path.join(shield, $0)).map(Array.init) }
        folders = patterns.map { choice in
            let fixed: [String] = choice.split(atEach: "/").prefix { !$0.contains { "*?[".contains($0) } }
            return Path.join(folder, fixed == [""] ? "/" : fixed.joined(separator: "/"))
        }
    }

    /// Whether an absolute path matches, or lies in a folder that does.
    package func matches(_ path: String) -> Bool {
        let components: [String] = Path.components(path)
        if components.starts(with: literal) { return true }
        let names: [[Character]] = components.map(Array.init)
        return alternatives.contains { pattern in
            Self.match(pattern + [["*", "*"]], names, isStar: { $0 == ["*", "*"] }) { pattern, index, name in
                Self.match(name: name, pattern[index]) ? index + 1 : nil
            }
        }
    }

    /// The matching files, in order, spelled as `canonical` does.
    package func files(in system: any FileSystem, failures: inout [Finding]) -> [(path: String, kind: FileKind)] {
        let exact: String = system.canonical("/" + literal.joined(separator: "/"))
        if let kind = system.kind(of: exact), kind != .folder { return [(exact, kind)] }
        var seen: Set<String> = []
        return folders.flatMap { folder -> [(path: String, kind: FileKind)] in
            var start: String = system.canonical(folder)
            // A literal name may be composed differently on disk, so look in its folder.
            if system.kind(of: start) != .folder { start = Path.folder(of: start) }
            guard system.kind(of: start) == .folder else { return [] }
            return system.files(under: start, failures: &failures).filter {
                matches(Path.join(system.workingDirectory, $0.path))
            }
            .map { (system.canonical($0.path), $0.kind) }
        }.filter { seen.insert($0.path).inserted }
    }

    private static func match(name: [Character], _ pattern: [Character]) -> Bool {
        let dot: Int = name.lastIndex(of: ".") ?? name.count
        return [name, Array(name[..<dot]) + String(name[dot...]).lowercased()].contains { spelling in
            match(pattern, spelling, isStar: { $0 == "*" }, step: step)
        }
    }

    /// Where the pattern goes on after matching one character, or nil if it does not match it.
    private static func step(_ pattern: [Character], _ index: Int, _ character: Character) -> Int? {
        guard pattern[index] == "[", let close = pattern.dropFirst(index + 2).firstIndex(of: "]") else {
            return pattern[index] == "?" || pattern[index] == character ? index + 1 : nil
        }
        let isNegated: Bool = pattern[index + 1] == "!" || pattern[index + 1] == "^"
        let set: [Character] = Array(pattern[(index + (isNegated ? 2 : 1))..<close])
        let isMember: Bool = set.indices.contains { position in
            let isRange: Bool = set[position] == "-" && position > 0 && position + 1 < set.count
            return isRange
                ? set[position - 1] <= character && character <= set[position + 1] : set[position] == character
        }
        return isMember != isNegated ? close + 1 : nil
    }

    /// Only the latest star ever needs another try, so this takes no exponential time.
    private static func match<Element>(
        _ pattern: [Element], _ input: [Element], isStar: (Element) -> Bool, step: ([Element], Int, Element) -> Int?
    ) -> Bool {
        var index = 0
        var position = 0
        var retry: (index: Int, position: Int)?
        while position < input.count {
            if index < pattern.count, isStar(pattern[index]) {
                index += 1
                retry = (index, position)
            } else if index < pattern.count, let next = step(pattern, index, input[position]) {
                index = next
                position = position + 1
            } else if let star = retry {
                index = star.index
                position = star.position + 1
                retry = (index, position)
            } else {
                return false
            }
        }
        return pattern[index...].allSatisfy(isStar)
    }

    private static func expandingBraces(_ pattern: [Character], budget: Int = 8) -> [String] {
        guard budget > 0, let close = pattern.firstIndex(of: "}"),
            let open = pattern[..<close].lastIndex(of: "{")
        else {
            return [String(pattern)]
        }
        return pattern[(open + 1)..<close].split(separator: ",", omittingEmptySubsequences: false).flatMap {
            expandingBraces(Array(pattern[..<open] + $0 + pattern[(close + 1)...]), budget: budget - 1)
        }
    }
}

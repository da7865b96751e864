import StubwrightDocument

/// A path with `*`, `?`, `[a-z]`, `{a,b}` and `**`. It compares characters rather than bytes, as `fnmatch` would,
/// because macOS and git disagree on how an accent is composed. An extension matches in either case.
package struct Glob: Sendable {
    /// What a pattern finds.
    struct Matches {
        /// In order, spelled as `canonical` does.
        var files: [(path: String, kind: FileKind)] = []
        /// The choices between braces that match no file.
        var deadChoices: [String] = []
        /// The empty folders in which a file could have matched.
        var emptyFolders: [String] = []
        var failures: [Finding] = []
    }

    /// The pattern with one choice made in each pair of braces.
    private struct Alternative {
        /// Absolute.
        let components: [[Character]]
        let choices: [String]

        /// The same for any extension.
        var stem: [[Character]] {
            guard let name = components.last, let dot = name.lastIndex(of: ".") else { return components }
            return components.dropLast() + [name[...dot] + ["*"]]
        }
    }

    private let alternatives: [Alternative]
    /// The folder that a pattern is relative to is taken literally, whatever its name holds.
    private let literal: [String]
    /// For each alternative, the path up to its first wildcard. Absolute.
    let folders: [String]
    /// Whether it was written with `!` before it. A list holds these only until `applyingNegations`.
    var isNegated: Bool = false
    /// What later patterns of its list take back.
    fileprivate var exceptions: GlobSet = GlobSet()
    var location: Location?

    /// `folder` is absolute.
    package init(_ pattern: String, in folder: String) {
        let patterns: [(text: String, choices: [String])] = Self.expandingBraces(Array(pattern))
        literal = Path.components(Path.join(folder, pattern))
        let shield = String(folder.flatMap { "*?[".contains($0) ? ["[", $0, "]"] : [$0] })
        alternatives = patterns.map {
            Alternative(components: Path.components(Path.join(shield, $0.text)).map(Array.init), choices: $0.choices)
        }
        folders = patterns.map { pattern in
            let fixed: [String] = pattern.text.split(atEach: "/").prefix { !$0.contains { "*?[".contains($0) } }
            return Path.join(folder, fixed == [""] ? "/" : fixed.joined(separator: "/"))
        }
    }

    /// Lists of trigrams. A path that matches has all those of one list, and so has one that differs only in its extension.
    var trigrams: [[Trigram]] {
        let patterns: [[Trigram]] = alternatives.map { alternative in
            alternative.stem.flatMap { name in
                name.prefix { $0 != "[" }.split { $0 == "*" || $0 == "?" }.flatMap { String($0).trigrams }
            }
        }
        return patterns + [literal.flatMap(\.trigrams)]
    }

    /// Whether an absolute path matches, or lies in a folder that does.
    package func matches(_ path: String) -> Bool {
        let components: [String] = Path.components(path)
        if !components.starts(with: literal) {
            let names: [[Character]] = components.map(Array.init)
            guard alternatives.contains(where: { Self.match(path: names, within: $0.components) }) else { return false }
        }
        return exceptions.last(matching: path) == nil
    }

    /// `indexes` keeps what is listed, by folder, for the next pattern.
    func search(_ system: any FileSystem, indexes: inout [String: FolderIndex]) -> Matches {
        let absolute: (String) -> String = system.absolute
        let exact: String = system.canonical("/" + literal.joined(separator: "/"))
        if let kind = system.kind(of: exact), kind != .folder {
            return Matches(files: matches(absolute(exact)) ? [(exact, kind)] : [])
        }
        var found = Matches()
        var seen: Set<String> = []
        var searched: Set<String> = []
        for folder in folders {
            var start: String = system.canonical(folder)
            // A literal name may be composed differently on disk, so look in its folder.
            if system.kind(of: start) != .folder { start = Path.folder(of: start) }
            guard system.kind(of: start) == .folder, searched.insert(start).inserted else { continue }
            let index: FolderIndex = indexes[start] ?? FolderIndex(of: start, in: system)
            indexes[start] = index
            for (path, kind) in index.candidates(for: self)
            where seen.insert(absolute(path)).inserted && matches(absolute(path)) {
                found.files.append((system.canonical(path), kind))
            }
            found.emptyFolders += index.contents.emptyFolders.filter { leads(into: absolute($0)) }
            found.failures += index.contents.failures
        }
        if alternatives.count > 1 { found.deadChoices = deadChoices(among: seen) }
        return found
    }

    private func leads(into folder: String) -> Bool {
        guard exceptions.last(matching: folder) == nil else { return false }
        let names: [[Character]] = Path.components(folder).map(Array.init)
        return matches(folder)
            || alternatives.contains { alternative in
                alternative.components.indices.contains {
                    Self.match(path: names, Array(alternative.components[...$0]))
                }
            }
    }

    /// A choice need not match with every other choice. Nor need each of several extensions, as in `*.{json,yaml}`,
    /// unless a file that is left out has one very like it.
    private func deadChoices(among paths: Set<String>) -> [String] {
        let files: [[[Character]]] = paths.map { Path.components($0).map(Array.init) }
        let live: [Alternative] = alternatives.filter { alternative in
            files.contains { Self.match(path: $0, within: alternative.components) }
        }
        let liveStems: Set<[[Character]]> = Set(live.map(\.stem))
        let spare: [Alternative] = alternatives.filter { alternative in
            let own: String = Path.fileExtension(of: String(alternative.components.last ?? []))
            return liveStems.contains(alternative.stem)
                && !zip(paths, files).contains { path, names in
                    Self.match(path: names, alternative.stem)
                        && Spelling.distance(own, Path.fileExtension(of: path), limit: 1) != nil
                        && !live.contains { Self.match(path: names, within: $0.components) }
                }
        }
        var seen: Set<String> = []
        return alternatives.flatMap { $0.choices.enumerated() }.filter { group, choice in
            !(live + spare).contains { $0.choices.dropFirst(group).first == choice } && seen.insert(choice).inserted
        }.map(\.element)
    }

    private static func match(path names: [[Character]], within pattern: [[Character]]) -> Bool {
        match(path: names, pattern + [["*", "*"]])
    }

    private static func match(path names: [[Character]], _ pattern: [[Character]]) -> Bool {
        match(pattern, names, isStar: { $0 == ["*", "*"] }, step: { match(name: $2, $0[$1]) ? $1 + 1 : nil })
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

    private static func expandingBraces(_ pattern: [Character], choices: [String] = []) -> [(
        text: String, choices: [String]
    )] {
        guard choices.count < 8, let close = pattern.firstIndex(of: "}"),
            let open = pattern[..<close].lastIndex(of: "{")
        else {
            return [(String(pattern), choices)]
        }
        return pattern[(open + 1)..<close].split(separator: ",", omittingEmptySubsequences: false).flatMap {
            expandingBraces(Array(pattern[..<open] + $0 + pattern[(close + 1)...]), choices: choices + [String($0)])
        }
    }
}

extension [Glob] {
    /// The patterns without `!`, each less what the `!` patterns after it match. So, as in `.gitignore`, the last pattern
    /// that matches a path decides.
    func applyingNegations() throws(Finding) -> [Glob] {
        if let first, first.isNegated {
            throw Finding(
                .configuration, "a pattern with ! takes back what the patterns before it match, so it cannot be first",
                at: first.location)
        }
        var kept: [Glob] = []
        var negations: [Glob] = []
        var exceptions: GlobSet?
        for var glob in reversed() {
            if glob.isNegated {
                negations.append(glob)
                exceptions = nil
            } else {
                glob.exceptions = exceptions ?? GlobSet(negations)
                exceptions = glob.exceptions
                kept.append(glob)
            }
        }
        return kept.reversed()
    }
}

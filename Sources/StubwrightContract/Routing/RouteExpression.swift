import StubwrightDocument
import StubwrightSchema

/// A regular expression that the whole of one or more segments must match. Safe to share between threads.
final class RouteExpression: Hashable, Sendable {
    let source: String
    let extent: PatternExtent
    private let pattern: Locked<Pattern>

    init?(_ source: String) {
        guard let extent = PatternExtent(source), let pattern = try? Pattern("^(?:\(source))$") else { return nil }
        self.source = source
        self.extent = extent
        self.pattern = Locked(pattern)
    }

    static func == (left: RouteExpression, right: RouteExpression) -> Bool { left.source == right.source }
    func hash(into hasher: inout Hasher) { hasher.combine(source) }

    /// The segments have their escapes undone. A single one may hold the whole value, with its slashes escaped.
    func matches(_ segments: ArraySlice<String>) -> Bool {
        let texts: [String] = segments.map { $0.replacing(each: "?", with: "%3F") }
        let path: String = texts.map { $0.replacing(each: "/", with: "%2F") }.joined(separator: "/")
        return matches(path) || (texts.count == 1 && texts[0] != path && matches(texts[0]))
    }

    private func matches(_ text: String) -> Bool {
        pattern.withLock { text.withUTF8Bytes($0.search) } == .match
    }

    static func escaped(_ text: String) -> String {
        text.unicodeScalars.map { #"\^$.|?*+()[]{}"#.unicodeScalars.contains($0) ? "\\\($0)" : String($0) }.joined()
    }

    /// So that the expression can stand inside another.
    static func withoutAnchors(_ source: String) -> String {
        var depth = 0
        return atoms(of: source).filter { atom in
            depth += atom == "(" ? 1 : atom == ")" ? -1 : 0
            return depth > 0 || (atom != "^" && atom != "$")
        }.joined()
    }

    /// The expression with `%2F` allowed in the place of each slash that it spells out.
    static func allowingEscapedSlashes(_ source: String) -> String {
        atoms(of: source).map { $0 == "/" || $0 == "\\/" ? "(?:/|%2F)" : $0 }.joined()
    }

    /// Each escape, each class in brackets, and each other character.
    private static func atoms(of source: String) -> [String] {
        var atoms: [String] = []
        var isEscaped = false
        var isInClass = false
        for scalar in source.unicodeScalars {
            if !isEscaped, !isInClass { atoms.append("") }
            atoms[atoms.count - 1].unicodeScalars.append(scalar)
            if !isEscaped { isInClass = scalar == "[" || (isInClass && scalar != "]") }
            isEscaped = !isEscaped && scalar == "\\"
        }
        return atoms
    }
}

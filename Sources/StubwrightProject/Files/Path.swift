import StubwrightDocument

/// Arithmetic on paths, as text alone.
package enum Path {
    package static func isAbsolute(_ path: String) -> Bool { path.utf8.first == UInt8(ascii: "/") }

    package static func components(_ path: String) -> [String] {
        var kept: [String] = []
        for piece in path.split(atEach: "/") where !piece.isEmpty && piece != "." {
            if piece != ".." || kept.last == ".." || (kept.isEmpty && !isAbsolute(path)) {
                kept.append(piece)
            } else {
                _ = kept.popLast()
            }
        }
        return kept
    }

    /// `path` as seen from `folder`, with no `.` and no needless `..`.
    package static func join(_ folder: String, _ path: String) -> String {
        guard path != "." || !isNormal(folder) else { return folder }
        let whole: String = isAbsolute(path) || (folder == "." && !path.isEmpty) ? path : folder + "/" + path
        guard !isNormal(whole) else { return whole }
        let text: String = components(whole).joined(separator: "/")
        return isAbsolute(whole) ? "/" + text : text.isEmpty ? "." : text
    }

    /// Whether a path is made only of names: it has no `.` or `..`, and no slash too many. Most are, and need no taking apart.
    static func isNormal(_ path: String) -> Bool {
        path.withUTF8Bytes { bytes in
            var start: Int = isAbsolute(path) ? 1 : 0
            for end in start...bytes.count where end == bytes.count || bytes[end] == "/" {
                guard end - start > 2 || bytes[start..<end].contains(where: { $0 != "." }) else { return false }
                start = end + 1
            }
            return true
        }
    }

    /// Both must be absolute.
    package static func relative(_ path: String, to folder: String) -> String {
        let target: [String] = components(path)
        let base: [String] = components(folder)
        let shared: Int = zip(target, base).prefix { $0 == $1 }.count
        let steps: [String] = Array(repeating: "..", count: base.count - shared) + target.dropFirst(shared)
        return steps.isEmpty ? "." : steps.joined(separator: "/")
    }

    /// Whether `path` is `folder` or lies under it. Both must be absolute.
    package static func isInside(_ path: String, _ folder: String) -> Bool {
        components(path).starts(with: components(folder))
    }

    package static func folder(of path: String) -> String { join(path, "..") }

    /// An absolute path, then each folder above it.
    static func ancestry(of path: String) -> some Sequence<String> {
        sequence(first: path) { $0 == "/" ? nil : folder(of: $0) }
    }

    package static func name(of path: String) -> String {
        path.withUTF8Bytes { bytes in
            let start: Int = bytes.lastIndex(of: UInt8(ascii: "/")).map { $0 + 1 } ?? 0
            return UnsafeBytes(rebasing: bytes[start...]).string
        }
    }

    /// In lower case, and empty if there is none.
    package static func fileExtension(of path: String) -> String {
        let pieces: [String] = name(of: path).split(atEach: ".")
        return pieces.count > 1 ? pieces[pieces.count - 1].lowercased() : ""
    }

    /// Whether it has an extension that a contract or an overlay may have.
    static func isYAMLOrJSON(_ path: String) -> Bool { ["yaml", "yml", "json"].contains(fileExtension(of: path)) }

    /// The name without its extension.
    package static func stem(of path: String) -> String {
        let pieces: [String] = name(of: path).split(atEach: ".")
        return Array(pieces.prefix(max(1, pieces.count - 1))).joined(separator: ".")
    }
}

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
        let whole: String = isAbsolute(path) ? path : folder + "/" + path
        let text: String = components(whole).joined(separator: "/")
        return isAbsolute(whole) ? "/" + text : text.isEmpty ? "." : text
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

    /// The name without its extension.
    package static func stem(of path: String) -> String {
        let pieces: [String] = name(of: path).split(atEach: ".")
        return Array(pieces.prefix(max(1, pieces.count - 1))).joined(separator: ".")
    }
}

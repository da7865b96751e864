import StubwrightDocument
import StubwrightHTTP

/// A URI without its fragment (RFC 3986). A file's URI is its path as given, which may be relative.
struct URI: Hashable {
    var scheme: String?
    var authority: String?
    var path: String
    var query: String?

    init(filePath: String) {
        path = Self.withoutDots(filePath.split(atEach: "%").joined(separator: "%25"))
    }

    init(_ text: String) {
        var rest: String
        (rest, query) = text.split(atFirst: "#").before.split(atFirst: "?")
        if case (let head, let tail?) = rest.split(atFirst: ":"), head.utf8.first?.isASCIILetter == true,
            head.utf8.allSatisfy({ $0.isASCIIAlphanumeric || "+-.".utf8.contains($0) })
        {
            scheme = head.lowercased()
            rest = tail
        }
        if rest.utf8.starts(with: "//".utf8) {
            let parts: (before: String, after: String?) = String(rest.unicodeScalars.dropFirst(2)).split(atFirst: "/")
            authority = parts.before
            rest = parts.after.map { "/" + $0 } ?? ""
        }
        path = rest
    }

    var text: String {
        (scheme.map { $0 + ":" } ?? "") + (authority.map { "//" + $0 } ?? "") + path + (query.map { "?" + $0 } ?? "")
    }

    /// Nil for anything that would have to be fetched.
    var filePath: String? {
        (scheme ?? "file") == "file" && (authority ?? "").isEmpty ? path.percentDecoded : nil
    }

    func resolving(_ reference: URI) -> URI {
        var target: URI = reference
        if reference.scheme == nil {
            target.scheme = scheme
            if reference.authority == nil {
                target.authority = authority
                if reference.path.isEmpty {
                    target.path = path
                    target.query = reference.query ?? query
                } else if reference.path.utf8.first != UInt8(ascii: "/") {
                    let folder: [String] =
                        authority != nil && path.isEmpty ? [""] : path.split(atEach: "/").dropLast()
                    target.path = (folder + [reference.path]).joined(separator: "/")
                }
            }
        }
        target.path = Self.withoutDots(target.path)
        return target
    }

    /// A relative path keeps the `..` that lead out of the working directory.
    private static func withoutDots(_ path: String) -> String {
        let pieces: [String] = path.split(atEach: "/")
        var kept: [String] = []
        for piece in pieces where piece != "." {
            if piece != ".." || kept.isEmpty || kept.last == ".." {
                kept.append(piece)
            } else if kept != [""] {
                kept.removeLast()
            }
        }
        if pieces.last == "." || pieces.last == ".." { kept.append("") }
        return kept.joined(separator: "/")
    }
}

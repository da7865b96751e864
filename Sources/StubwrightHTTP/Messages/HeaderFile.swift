import StubwrightDocument

/// The headers of a response fixture, kept beside it with one `Name: value` on each line, as `curl -D` saves them.
package struct HeaderFile: Sendable {
    package static let fileExtension: String = "headers"

    /// These speak of one transfer of a body, and would be false of the fixture as it is served.
    package static let framing: [String] = [
        "content-type", "content-length", "content-encoding", "transfer-encoding", "connection", "keep-alive",
    ]

    /// In UTF-8.
    package let text: Source
    /// What its status line says, if it has one.
    package private(set) var status: (code: Int, location: Location)?
    /// One field for each line, without those that frame the body.
    package private(set) var headers: HTTPHeaders = [:]
    /// Where each of their values is written.
    package private(set) var locations: [Location] = []

    package init(_ file: Source) throws(Finding) {
        text = try file.decoded()
        for line in SourceSlice(text).split(atEach: ["\n"]).map(\.trimmed) where !line.isEmpty {
            // Of the heads that curl saves for a redirect or a `100 Continue`, the last is the response's.
            guard !line.text.hasPrefix("HTTP/") else {
                let words: [SourceSlice] = line.split(atEach: [" "]).filter { !$0.isEmpty }
                guard words.count > 1, words[1].range.count == 3, let code = Int(words[1].text) else {
                    throw Finding(.syntax, "this line has no status, as in \"HTTP/2 200\"", at: line.location)
                        .withoutExcerpt
                }
                status = (code, words[1].location)
                headers = [:]
                locations = []
                continue
            }
            guard case (let name, let value?) = line.split(atFirst: ":"), Self.isSound(name.text, value.text) else {
                throw Finding(.syntax, "this line is not a header, as in \"Name: value\"", at: line.location)
                    .withoutExcerpt
            }
            guard !Self.framing.contains(where: name.text.isNamed) else { continue }
            headers.fields.append(HTTPHeaders.Field(name.text, value.trimmed.text))
            locations.append(value.trimmed.location)
        }
    }

    /// The headers as a stub holds them, with each name once. Cookies cannot be joined, so only the first counts.
    package var joined: HTTPHeaders {
        var fields: [HTTPHeaders.Field] = []
        var positions: [String: Int] = [:]
        for field in headers.fields {
            guard let position = positions[field.name.lowercased()] else {
                positions[field.name.lowercased()] = fields.count
                fields.append(field)
                continue
            }
            if !field.isNamed("set-cookie") { fields[position].value += ", " + field.value }
        }
        return HTTPHeaders(fields)
    }

    /// The fields that a file can hold. Some recorders put several of one name in one value, a line each.
    package static func lines(of headers: HTTPHeaders) -> HTTPHeaders {
        HTTPHeaders(
            headers.fields.filter { !framing.contains(where: $0.isNamed) }.flatMap { field in
                field.value.trimmed.split(atEach: "\n").map { HTTPHeaders.Field(field.name, $0.trimmed) }
            }
            .filter { isSound($0.name, $0.value) })
    }

    /// The text of a file with these `lines`.
    package static func bytes(of lines: HTTPHeaders) -> [UInt8] {
        lines.fields.flatMap { Array(("\($0.name): \($0.value)".trimmed + "\n").utf8) }
    }

    private static func isSound(_ name: String, _ value: String) -> Bool {
        name.isHTTPToken && !value.utf8.contains(where: \.isControl)
    }
}

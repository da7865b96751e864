import StubwrightDocument

/// A request or response written out as text, so that a finding has a line to point at though there is no file:
/// `request:1:38` is in the URL, `request:2:1` is the first header, and `request body:1:1` starts the body.
package struct MessageText: Sendable {
    package let head: Source
    /// The URL of a request, or the status of a response.
    package let subject: SourceSlice
    /// In the order of the message's fields, with names in lower case.
    package private(set) var headers: [NamedSlice]
    /// Nil unless the body is present.
    package private(set) var body: Source?
    package let isBodyCaptured: Bool
    package private(set) var mediaType: MediaType?
    package private(set) var lacksFiles: Bool = false
    package var recording: Recording = Recording()

    package init(_ request: HTTPRequest) {
        self.init("request", lead: request.method + " ", request.url, request.headers, request.body)
    }

    package init(_ response: HTTPResponse) {
        self.init("response", lead: "HTTP ", String(response.status), response.headers, response.body)
    }

    package init(_ part: MultipartPart) {
        head = part.whole.source
        subject = part.whole
        headers = part.headers
        body = nil
        isBodyCaptured = true
        mediaType = statedType
    }

    private init(_ name: String, lead: String, _ subject: String, _ headers: HTTPHeaders, _ body: HTTPBody) {
        var text: [UInt8] = []
        func write(_ piece: String, then suffix: String) -> Range<Int> {
            let start: Int = text.count
            piece.withUTF8Bytes { text.append(contentsOf: $0) }
            suffix.withUTF8Bytes { text.append(contentsOf: $0) }
            return start..<start + piece.utf8.count
        }
        text.reserveCapacity(512)
        _ = write(lead, then: "")
        let subjectRange: Range<Int> = write(subject, then: "\n")
        let ranges: [(name: Range<Int>, value: Range<Int>)] = headers.fields.map {
            (write($0.name, then: ": "), write($0.value, then: "\n"))
        }
        let head = Source(path: name, bytes: text)
        self.head = head
        self.subject = SourceSlice(head, subjectRange)
        self.headers = zip(headers.fields, ranges).map {
            NamedSlice(
                name: $0.name.lowercasedASCII, key: SourceSlice(head, $1.name), value: SourceSlice(head, $1.value))
        }
        self.body = body.bytes.flatMap { $0.isEmpty ? nil : Source(path: name + " body", bytes: $0) }
        isBodyCaptured = body != .notCaptured
        mediaType = statedType
        if case .withoutFiles = body { lacksFiles = true }
        if let source = self.body, source.bytes.count <= 4, content?.isEmpty == true { self.body = nil }
    }

    /// For a search that has no need of a part.
    package mutating func leaveOut(headers dropsHeaders: Bool = false, body dropsBody: Bool) {
        if dropsHeaders { headers = [] }
        if dropsBody { body = nil }
    }

    package func header(_ lowercasedName: String) -> SourceSlice? {
        headers.first { $0.name == lowercasedName }?.value.trimmed
    }

    private var statedType: MediaType? { header("content-type").flatMap { $0.isEmpty ? nil : MediaType($0.text) } }

    /// The body with what the headers say of it.
    package var content: Body? {
        guard let body else { return nil }
        var content = Body(source: body, mediaType: mediaType)
        content.lacksFiles = lacksFiles
        content.isLossy = recording.isLossy
        return content
    }

    package var cookies: [NamedSlice] {
        headers.filter { $0.name == "cookie" }.flatMap { NamedSlice.cookies($0.value) }
    }
}

import StubwrightDocument

/// The bytes of a request or response, and what they claim to be.
package struct Body: Sendable {
    package var source: Source
    /// Nil where nothing says: the body is then taken for what the contract declares.
    package var mediaType: MediaType?
    /// As for `HTTPBody.withoutFiles`.
    package var lacksFiles: Bool = false
    /// As for `Recording`.
    package var isLossy: Bool = false

    package init(source: Source, mediaType: MediaType? = nil) {
        self.source = source
        self.mediaType = mediaType
    }

    package init(bytes: some Collection<UInt8>, mediaType: MediaType? = nil) {
        self.init(source: Source(path: "", bytes: bytes), mediaType: mediaType)
    }

    package var bytes: [UInt8] { Array(source.bytes) }

    /// Whether there is nothing, or text with nothing but a byte order mark.
    package var isEmpty: Bool {
        guard source.bytes.count <= 4, mediaType?.format.isText ?? true else { return source.bytes.isEmpty }
        return (try? source.decoded())?.bytes.isEmpty ?? false
    }

    /// The body as JSON, whatever it claims to be.
    package func json() throws(Finding) -> Document { try Document.parse(json: try source.decoded()) }
}

import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// A file, and one thing that it is checked as. A file with several bindings is several fixtures.
package struct Fixture: Sendable {
    package enum Subject: Hashable, Sendable {
        /// `operation` is the name as the user wrote it.
        case body(operation: String, BodyPart)
        case schema(reference: String)
        /// A HAR file.
        case exchanges
        /// The `HeaderFile` beside a response. `given` are the headers of that response's entry, in lower case.
        case headers(operation: String, ResponseKey, given: Set<String> = [], isOfInvalid: Bool = false)
    }

    /// What many files can share, so that it is worked out once for all of them.
    package struct Binding: Hashable, Sendable {
        /// The name of one of the project's contracts.
        package let contract: String
        package let subject: Subject
        /// From the configuration or the extension. Nil where neither says.
        package var mediaType: MediaType?
        /// Where the configuration names the operation or schema. Nil for a fixture that its folder binds.
        package var location: Location?
    }

    package var path: String
    package let binding: Binding
    /// The `name` of its entry, or the middle of `200.NAME.json`.
    package var name: String?
    /// Broken on purpose: an error if it is valid.
    package var isInvalid: Bool = false
    /// Those of its entry.
    package var headers: HTTPHeaders = [:]
    /// The path of the `HeaderFile` beside it.
    var headerPath: String?
    /// Whether its entry gives its media type, which otherwise follows from its extension.
    var statesMediaType: Bool = false
}

/// The parts of `<status>[.<name>][.invalid].<ext>` and `request[.<name>][.invalid].<ext>`.
package struct FixtureName: Equatable {
    package let part: BodyPart
    package let name: String?
    package let isInvalid: Bool
    package let fileExtension: String

    package init?(_ fileName: String) {
        var pieces: [String] = fileName.split(atEach: ".")
        guard pieces.count >= 2 else { return nil }
        fileExtension = pieces.removeLast().lowercased()
        let head: String = pieces.removeFirst()
        guard
            let part = ResponseKey(head).map(BodyPart.response)
                ?? (head.lowercased() == "request" ? .request : nil)
        else {
            return nil
        }
        self.part = part
        isInvalid = pieces.last?.lowercased() == "invalid"
        if isInvalid { pieces.removeLast() }
        name = pieces.isEmpty ? nil : pieces.joined(separator: ".")
    }

    /// Whether any file's name marks it as broken on purpose.
    static func marksInvalid(_ path: String) -> Bool { Path.stem(of: path).lowercased().hasSuffix(".invalid") }

    /// Any file's name without its extension, and without that mark.
    static func unmarkedStem(of path: String) -> String {
        marksInvalid(path) ? Path.stem(of: Path.stem(of: path)) : Path.stem(of: path)
    }
}

import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// A fixture that is a response of one operation.
package struct ResponseFixture: Sendable {
    package enum Name: Sendable {
        /// `200.json`
        case status
        /// The middle of `200.NAME.json`, or the stem of a file that the configuration binds.
        case file(String)
        /// The `name` of its entry in the configuration.
        case configured(String)
    }

    package let source: Source
    package let operation: APIOperation
    package let key: ResponseKey
    package var name: Name = .status
    package var mediaType: MediaType?
    /// Whether `mediaType` was stated. An extension only hints at the type: `.json` stands for
    /// `application/problem+json` too.
    package var isMediaTypeExact: Bool = false
    /// Those of its entry in the configuration.
    package var headers: HTTPHeaders = [:]
    package var headerFile: HeaderFile?
    package var isInvalid: Bool = false
    /// Where the configuration binds it.
    package var entry: Location?

    package init(source: Source, operation: APIOperation, key: ResponseKey) {
        self.source = source
        self.operation = operation
        self.key = key
    }

    /// Those of its entry win over those of its file.
    var allHeaders: HTTPHeaders {
        var all: HTTPHeaders = headerFile?.joined ?? [:]
        all.merge(headers)
        return all
    }
}

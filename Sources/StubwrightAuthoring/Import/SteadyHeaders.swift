import StubwrightDocument
import StubwrightHTTP

/// The headers that tell one response from another: all but those that change with each, such as a request's id.
struct SteadyHeaders {
    private static let passingNames: Set<String> = ["date", "age", "expires", "etag", "cfray", "xcache", "xamzcfid"]
    private static let passingParts: [String] = [
        "requestid", "correlation", "trace", "spanid", "ratelimit", "quota", "timing", "runtime", "responsetime",
        "processingtime", "elapsed", "timestamp", "nonce",
    ]

    private let values: [String: [String]]

    /// `file` is the text of a `HeaderFile`.
    init(in file: [UInt8]) {
        let fields: [HTTPHeaders.Field] = (try? HeaderFile(Source(path: "", bytes: file)))?.headers.fields ?? []
        values = Dictionary(grouping: fields.filter { !Self.isPassing($0.name) }, by: \.name).mapValues {
            $0.map(\.value)
        }
    }

    var names: [String] { values.keys.sorted() }

    func names(differingFrom other: SteadyHeaders) -> [String] { names.filter { values[$0] != other.values[$0] } }

    private static func isPassing(_ name: String) -> Bool {
        let folded: String = name.lowercased().filter { $0 != "-" && $0 != "_" }
        return passingNames.contains(folded) || passingParts.contains(where: folded.contains(substring:))
    }
}

/// How the bytes of a body are laid out. Each media type has one, and code that treats bodies differently switches over it.
package enum BodyFormat: Sendable {
    case json
    /// JSON Lines, or a JSON text sequence.
    case jsonSequence
    /// Server-sent events.
    case eventStream
    case yaml, form, multipart, xml, csv
    /// Any other `text/` type.
    case text
    case binary

    init(type: String, subtype: String) {
        if subtype == "json" || subtype.hasSuffix("+json") || subtype.hasPrefix("x-amz-json") {
            self = .json
        } else if ["jsonl", "x-jsonl", "x-ndjson", "ndjson", "json-seq"].contains(subtype)
            || subtype.hasSuffix("+json-seq")
        {
            self = .jsonSequence
        } else if subtype == "yaml" || subtype == "x-yaml" || subtype.hasSuffix("+yaml") {
            self = .yaml
        } else if subtype == "xml" || subtype.hasSuffix("+xml") {
            self = .xml
        } else if subtype == "csv" || subtype == "tab-separated-values" {
            self = .csv
        } else if type == "text", subtype == "event-stream" {
            self = .eventStream
        } else if type == "application", subtype == "x-www-form-urlencoded" {
            self = .form
        } else {
            self = type == "multipart" ? .multipart : type == "text" ? .text : .binary
        }
    }

    /// Whether the body is characters, and so may start with a byte order mark.
    package var isText: Bool { self != .multipart && self != .binary }
}

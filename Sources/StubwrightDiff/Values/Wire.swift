import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// How a value travels, which decides what the receiver can tell apart. In a query, `5` is a string too.
enum Wire: Hashable {
    case json
    /// In a parameter, a header, a form or XML.
    case text
    /// A whole multipart body.
    case multipart
    /// A part of one: text, unless it is an object, which goes as JSON.
    case part

    /// Nil for bytes, of which a schema says nothing that can be checked.
    init?(_ type: MediaType) {
        switch type.format {
        case .json, .jsonSequence, .eventStream, .yaml: self = .json
        case .form, .xml, .csv, .text: self = .text
        case .multipart: self = .multipart
        case .binary:
            guard type.isWildcard else { return nil }
            self = .json
        }
    }

    var isText: Bool { self != .json }

    func inside(_ container: TypeSet) -> Wire {
        self == .multipart ? .part : self == .part && container == .object ? .json : self
    }

    /// All that a receiver may take a value for.
    func readings(of value: JSON) -> [JSON] {
        let scalars: [JSON]
        switch value {
        case _ where !isText, .null, .array, .object: return [value]
        case .boolean, .number: scalars = [value, .string(value.text())]
        case .string(let text):
            let parsed: Node? = try? Document.parse(json: text).root
            scalars = [value] + (parsed.flatMap { [.number, .boolean].contains($0.kind) ? [JSON($0)] : nil } ?? [])
        }
        return scalars + scalars.map { [$0] }
    }
}

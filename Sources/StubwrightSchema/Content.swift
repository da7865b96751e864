import StubwrightDocument
import StubwrightHTTP

// JSON inside a string, as `contentSchema` and `contentMediaType` describe it. JSON Schema makes those annotations, so
// they bear on a verdict only where a validator is told how to read the string, as it is for an event's data.

extension Schema {
    /// Whether it says that a string is JSON text.
    package var holdsJSON: Bool { compiled.pointee.work.contains(.content) }

    /// The schema of that JSON.
    package var content: Schema? {
        holdsJSON ? node[Keyword.contentSchema.rawValue].map(neighbor(at:)) : nil
    }
}

extension Keywords.Work {
    static var content: Keywords.Work { Keywords.Work(rawValue: 8) }
}

extension KeywordReader {
    /// Content of another type, or in an encoding such as base64, stays an annotation.
    mutating func readContent() {
        guard node["contentEncoding"] == nil, node["contentMediaType"]?.string.map(Self.isJSON) ?? true else { return }
        keywords.work.formUnion([.values, .content])
    }

    private static func isJSON(_ type: String) -> Bool { MediaType(type).isJSON }
}

extension Evaluation {
    @inline(never)
    mutating func checkContent(_ schema: Schema, _ value: Cursor) -> Bool {
        guard value.kind == .string, let json = validator.readContent?(document.node(value)) else { return true }
        let findings: [Finding]
        switch json {
        case .failure(let fault): findings = [fault]
        case .success(let root):
            findings =
                schema.content.map {
                    validator.validate(root, against: $0.node, direction: direction, subject: "the event's data")
                } ?? []
        }
        return adopt(nested: findings, schema, value)
    }
}

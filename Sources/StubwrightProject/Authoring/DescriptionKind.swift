import StubwrightDocument
import StubwrightYAML

/// What a YAML or JSON file says that it is.
package enum DescriptionKind: Sendable {
    case contract, overlay

    /// Nil for any other file. A contract that cannot be parsed is known by how it starts.
    package init?(of file: Source) {
        guard let text = try? file.decoded() else { return nil }
        guard let root = try? Document.parse(jsonOrYAML: text).root else {
            let start: String = withExtendedLifetime(text) { String(decoding: text.bytes.prefix(2000), as: UTF8.self) }
            guard ["openapi:", "swagger:", "\"openapi\"", "\"swagger\""].contains(where: start.contains(substring:))
            else { return nil }
            self = .contract
            return
        }
        if (root["openapi"] ?? root["swagger"])?.scalarText != nil, root["info"] ?? root["paths"] != nil {
            self = .contract
        } else if root["overlay"] != nil, root["actions"] != nil {
            self = .overlay
        } else {
            return nil
        }
    }
}

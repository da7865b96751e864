import StubwrightDocument

/// One `name=value` of a query, a form or a cookie header.
package struct NamedSlice: Sendable {
    /// With escapes undone.
    package let name: String
    package let key: SourceSlice
    /// As written. Empty where there is no `=`.
    package let value: SourceSlice

    package init(name: String, key: SourceSlice, value: SourceSlice) {
        self.name = name
        self.key = key
        self.value = value
    }

    package init(_ text: SourceSlice, escaping: Escaping) {
        let (key, value): (SourceSlice, SourceSlice?) = text.split(atFirst: "=")
        self.init(name: key.decodedText(escaping), key: key, value: value ?? key.end)
    }

    package static func form(_ text: SourceSlice) -> [NamedSlice] {
        text.split(atEach: ["&"]).map { NamedSlice($0, escaping: .form) }.filter {
            !$0.name.isEmpty || !$0.value.isEmpty
        }
    }

    package static func cookies(_ text: SourceSlice) -> [NamedSlice] {
        text.split(atEach: [";"]).map(\.trimmed).filter { !$0.isEmpty }.map { NamedSlice($0, escaping: .verbatim) }
    }
}

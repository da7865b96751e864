import StubwrightDocument

/// Header fields in the order in which they were sent. Names are compared without regard to case.
package struct HTTPHeaders: Equatable, Sendable, ExpressibleByDictionaryLiteral {
    package struct Field: Equatable, Sendable {
        package var name: String
        package var value: String

        package init(_ name: String, _ value: String) {
            self.name = name
            self.value = value
        }

        package func isNamed(_ other: String) -> Bool { name.isNamed(other) }
    }

    package var fields: [Field]

    package init(_ fields: [Field] = []) { self.fields = fields }

    /// In order of name, since a dictionary has no order and findings must have one.
    package init(_ dictionary: [String: String]) {
        fields = dictionary.sorted { $0.key < $1.key }.map { Field($0.key, $0.value) }
    }

    package init(dictionaryLiteral elements: (String, String)...) { fields = elements.map { Field($0, $1) } }

    /// The value of the first field of this name.
    package subscript(name: String) -> String? {
        fields.first { $0.isNamed(name) }?.value
    }

    /// The values by name, as Foundation holds headers. A repeated name keeps its first value.
    package var dictionary: [String: String] {
        Dictionary(fields.map { ($0.name, $0.value) }, uniquingKeysWith: { first, _ in first })
    }

    /// Adds the fields of `other`, in place of any that have the same names.
    package mutating func merge(_ other: HTTPHeaders) {
        // A server merges a field or two into each answer, and a set would cost more than it saves there.
        let names: Set<String>? = other.fields.count > 8 ? Set(other.fields.map(\.name.lowercasedASCII)) : nil
        fields.removeAll { names?.contains($0.name.lowercasedASCII) ?? (other[$0.name] != nil) }
        fields += other.fields
    }
}

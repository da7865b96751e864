import StubwrightDocument
import StubwrightSchema

/// A place in any payload of one schema, such as `Data.*.ImageUrl` or `rewards[*].type`.
package struct ValuePath: Hashable, Sendable {
    package enum Segment: Hashable, Sendable {
        case key(String)
        case anyKey
        case anyItem
    }

    package let segments: [Segment]

    init(_ steps: some Sequence<Step>) {
        segments = steps.compactMap { step in
            switch step {
            case .property(let name): .key(name)
            case .entry: .anyKey
            case .item: .anyItem
            case .branch: nil
            }
        }
    }

    package var isRoot: Bool { segments.isEmpty }

    /// The path as it is printed. Empty for the body itself.
    package var text: String {
        var text = ""
        for (index, segment) in segments.enumerated() {
            switch segment {
            case .key(let name): text += (index == 0 ? "" : ".") + name.printable
            case .anyKey: text += index == 0 ? "*" : ".*"
            case .anyItem: text += "[*]"
            }
        }
        return text
    }

    /// The path as the subject of a sentence.
    package var subject: String { isRoot ? "the body" : text }

    /// Whether this is the place that `pattern` names, or inside it. There, `*` stands for any one key or item, and
    /// `[]` for `[*]`.
    package func isWithin(_ pattern: String) -> Bool {
        let wanted: [String] = Self.words(of: pattern)
        let own: [String] = Self.words(of: text)
        return !wanted.isEmpty && own.count >= wanted.count && zip(wanted, own).allSatisfy { $0 == "*" || $0 == $1 }
    }

    /// Whether a schema has a place that `pattern` names.
    static func leadsAnywhere(_ pattern: String, in outline: SchemaOutline) -> Bool {
        var places: [SchemaOutline] = pattern.isEmpty ? [] : [outline]
        for word in words(of: pattern) {
            var seen: Set<ObjectIdentifier> = []
            places = places.flatMap { place in
                word == "*"
                    ? [place.item(at: 0)] + (place.propertyNames + [word]).map(place.property) : [place.property(word)]
            }
            .filter { !$0.schemas.isEmpty && seen.insert(ObjectIdentifier($0)).inserted }
        }
        return !places.isEmpty
    }

    private static func words(of text: String) -> [String] {
        text.split(atEach: ".").flatMap { piece -> [String] in
            let parts: [String] = piece.split(atEach: "[")
            return parts.prefix(1).filter { !$0.isEmpty }
                + parts.dropFirst().map { $0 == "]" || $0 == "*]" ? "*" : "[" + $0 }
        }
    }
}

import StubwrightDocument

/// The keywords that bear on a verdict or hold subschemas.
package enum Keyword: String, CaseIterable, Sendable {
    case ref = "$ref"
    case dynamicRef = "$dynamicRef"
    case recursiveRef = "$recursiveRef"
    case defs = "$defs"
    case definitions, contentSchema
    case type, `enum`, const, format, pattern, minLength, maxLength
    case minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf
    case items, prefixItems, additionalItems, unevaluatedItems, minItems, maxItems, uniqueItems
    case contains, minContains, maxContains
    case properties, patternProperties, additionalProperties, unevaluatedProperties, propertyNames
    case required, minProperties, maxProperties, dependencies, dependentRequired, dependentSchemas
    case allOf, anyOf, oneOf, not, `if`, then, `else`
    case nullable, discriminator, readOnly, writeOnly
    case xNullable = "x-nullable"
    case xMessage = "x-message"
    case xEncrypted = "x-encrypted"

    /// Kept for the life of the process, like the table that points into it.
    nonisolated(unsafe) private static let arena: Arena = Arena()
    nonisolated(unsafe) private static let table: KeyTable = KeyTable(
        allCases.map { $0.rawValue.withUTF8Bytes(arena.copy) }, in: arena)
    private static let ordered: [Keyword] = allCases

    package init?(_ name: UnsafeBytes) {
        guard let index = Self.table[name] else { return nil }
        self = Self.ordered[index]
    }

    /// The year of the first draft that has it.
    package var year: Int {
        switch self {
        case .const, .contains, .propertyNames: 2017
        case .if, .then, .else: 2018
        case .recursiveRef, .unevaluatedItems, .unevaluatedProperties, .minContains, .maxContains: 2019
        case .dependentRequired, .dependentSchemas: 2019
        case .dynamicRef, .prefixItems: 2020
        default: 0
        }
    }

    /// Whether it belongs to the validation vocabulary, which a custom meta-schema can leave out.
    var isAssertion: Bool {
        switch self {
        case .type, .enum, .const, .pattern, .minLength, .maxLength, .required, .dependentRequired: true
        case .minimum, .maximum, .exclusiveMinimum, .exclusiveMaximum, .multipleOf, .minProperties, .maxProperties: true
        case .minItems, .maxItems, .uniqueItems, .minContains, .maxContains: true
        default: false
        }
    }

    /// Whether it applies beside a `$ref` even in the dialects that ignore siblings.
    package var standsBesideReference: Bool {
        self == .ref || self == .nullable || self == .xNullable || self == .xMessage || self == .xEncrypted
    }

    /// The schemas written directly inside `schema`.
    package static func subschemas(of schema: Node) -> [Node] {
        schema.members.flatMap { member -> [Node] in
            let value: Node = member.value
            switch Keyword(member.key.cursor.text) {
            case .defs, .definitions, .properties, .patternProperties, .dependencies, .dependentSchemas:
                return value.members.map(\.value)
            case .allOf, .anyOf, .oneOf, .prefixItems, .items:
                return value.kind == .array ? value.items : [value]
            case .additionalItems, .unevaluatedItems, .contains, .additionalProperties, .unevaluatedProperties,
                .propertyNames, .not, .if, .then, .else, .contentSchema:
                return [value]
            case .xEncrypted: return value["plaintext"].map { [$0] } ?? []
            default: return []
            }
        }
    }
}

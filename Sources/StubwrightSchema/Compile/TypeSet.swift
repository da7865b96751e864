import StubwrightDocument

/// The values of `type`. Bit n stands for the `Kind` with that raw value, and `number` includes `integer`.
package struct TypeSet: OptionSet, Hashable, Sendable {
    package let rawValue: UInt8

    package init(rawValue: UInt8) { self.rawValue = rawValue }

    @inline(__always)
    package init(_ kind: Kind) { rawValue = 1 &<< unsafeBitCast(kind, to: UInt8.self) }

    package static var null: TypeSet { TypeSet(rawValue: 1) }
    package static var boolean: TypeSet { TypeSet(rawValue: 2) }
    package static var number: TypeSet { TypeSet(rawValue: 4 | 64) }
    package static var string: TypeSet { TypeSet(rawValue: 8) }
    package static var array: TypeSet { TypeSet(rawValue: 16) }
    package static var object: TypeSet { TypeSet(rawValue: 32) }
    package static var integer: TypeSet { TypeSet(rawValue: 64) }
    package static var any: TypeSet { TypeSet(rawValue: 127) }

    static let names: [(name: StaticString, type: TypeSet)] = [
        ("object", .object), ("array", .array), ("string", .string), ("number", .number), ("integer", .integer),
        ("boolean", .boolean), ("null", .null),
    ]

    package init?(named name: UnsafeBytes) {
        guard let index = Self.names.firstIndex(where: { name.equals($0.name) }) else { return nil }
        self = Self.names[index].type
    }

    /// The narrowest type of a value.
    package init(of value: Cursor) {
        self = value.kind != .number ? TypeSet(value.kind) : Number(value.text).isInteger ? .integer : .number
    }

    @inline(__always)
    func holds(_ kind: Kind) -> Bool { rawValue & TypeSet(kind).rawValue != 0 }

    @inline(__always)
    package func admits(_ value: Cursor) -> Bool {
        holds(value.kind)
            || (rawValue & 64 != 0 && value.kind == .number && (value.isPlainInteger || Number(value.text).isInteger))
    }

    /// As in "must be a string or null".
    package var phrase: String {
        Self.names.filter { contains($0.type) && ($0.type != .integer || !contains(.number)) }
            .map {
                ($0.type == .null ? "" : "aio".utf8.contains($0.name.utf8Start[0]) ? "an " : "a ") + $0.name.description
            }
            .listed("or")
    }
}

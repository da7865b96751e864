// A document is one array of 16-byte entries in source order. An object's entry is followed by its keys and values in
// turn, an array's by its items. A container knows its span, so skipping it is one addition, and because spans are
// relative, a value can be copied with a plain copy of memory.
//
//     {"a": [1, 2], "b": null}
//
//     object   string   array    number   number   string   null
//     count 2  "a"      count 2  1        2        "b"
//     span 7            span 3
//
//     payload   scalar: the address of its text      container: span << 32 | count
//     details   position (30 bits) | length of the text (30) | flag (1) | kind (3)

@usableFromInline @frozen
package enum Kind: UInt8, CaseIterable, Sendable {
    case null, boolean, number, string, array, object

    /// As in "must be an object".
    package var noun: String {
        switch self {
        case .null: "null"
        case .boolean: "a boolean"
        case .number: "a number"
        case .string: "a string"
        case .array: "an array"
        case .object: "an object"
        }
    }
}

@usableFromInline @frozen
struct Entry {
    @usableFromInline var payload: UInt64
    @usableFromInline var details: UInt64

    /// The flag marks `true`, a number with no fraction or exponent, and an object that repeats a key.
    @inline(__always)
    init(_ kind: Kind, position: Int, text: UnsafePointer<UInt8>? = nil, length: Int = 0, flag: Bool = false) {
        payload = UInt64(truncatingIfNeeded: UInt(bitPattern: text))
        details =
            UInt64(truncatingIfNeeded: position) &<< 34 | UInt64(truncatingIfNeeded: length) &<< 4
            | (flag ? 8 : 0) | UInt64(truncatingIfNeeded: unsafeBitCast(kind, to: UInt8.self))
    }

    var position: Int {
        get { Int(truncatingIfNeeded: details &>> 34) }
        set { details = details & (1 << 34 - 1) | UInt64(newValue) << 34 }
    }
}

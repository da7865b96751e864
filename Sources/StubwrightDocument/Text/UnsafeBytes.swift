#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

/// Text as UTF-8, borrowed from a `Source` or a `Document`. Compared by bytes, because `String` would treat
/// differently composed spellings as equal.
package typealias UnsafeBytes = UnsafeBufferPointer<UInt8>

extension UnsafeBufferPointer where Element == UInt8 {
    package var string: String { String(decoding: self, as: UTF8.self) }

    @inlinable @inline(__always)
    package func equals(_ other: Self) -> Bool {
        guard count == other.count else { return false }
        guard let left = UnsafeRawPointer(baseAddress),
            let right = UnsafeRawPointer(other.baseAddress)
        else { return true }
        return memcmp(left, right, count) == 0
    }

    @inlinable @inline(__always)
    package func equals(_ literal: StaticString) -> Bool {
        equals(Self(start: literal.utf8Start, count: literal.utf8CodeUnitCount))
    }

    /// As `equals`, for the loops that compare each key of a payload. Most keys take less time than a call would.
    @inlinable @inline(__always)
    package func isSameKey(as other: Self) -> Bool {
        guard count == other.count, count <= 16, let left = UnsafeRawPointer(baseAddress),
            let right = UnsafeRawPointer(other.baseAddress)
        else { return equals(other) }
        if count < 8 { return Self.shortWord(left, count) == Self.shortWord(right, count) }
        return left.word(at: 0) == right.word(at: 0) && left.word(at: count &- 8) == right.word(at: count &- 8)
    }

    /// Quick in a debug build too, as app tests are, where a loop over an uploaded file's bytes would take seconds.
    package func firstOffset(of byte: UInt8, in range: Range<Int>) -> Int? {
        guard let base = UnsafeRawPointer(baseAddress), !range.isEmpty else { return nil }
        return memchr(base + range.lowerBound, Int32(byte), range.count).map { UnsafeRawPointer($0) - base }
    }

    /// A quick hash, the same in every run. Tables should use its high bits.
    @inlinable @inline(__always)
    package var fingerprint: UInt64 {
        guard let base = UnsafeRawPointer(baseAddress) else { return mixHash(0, 0) }
        var hash: UInt64 = UInt64(truncatingIfNeeded: count) &* 0x2545_F491_4F6C_DD1D
        if count < 8 { return mixHash(hash, Self.shortWord(base, count)) }
        var index = 0
        while index &+ 8 < count {
            hash = mixHash(hash, base.word(at: index))
            index &+= 8
        }
        return mixHash(hash, base.word(at: count &- 8))
    }

    /// Up to seven bytes as one number, without reading past them.
    @inlinable @inline(__always)
    static func shortWord(_ base: UnsafeRawPointer, _ count: Int) -> UInt64 {
        if count >= 4 {
            return UInt64(base.loadUnaligned(as: UInt32.self)) &<< 32
                | UInt64(base.loadUnaligned(fromByteOffset: count &- 4, as: UInt32.self))
        }
        if count == 0 { return 0 }
        return UInt64(base.load(as: UInt8.self)) &<< 16
            | UInt64(base.load(fromByteOffset: count &>> 1, as: UInt8.self)) &<< 8
            | UInt64(base.load(fromByteOffset: count &- 1, as: UInt8.self))
    }

    @inlinable
    package var codePointCount: Int {
        var points = 0
        for byte in self where byte & 0xC0 != 0x80 { points &+= 1 }
        return points
    }
}

@inlinable @inline(__always)
package func mixHash(_ hash: UInt64, _ word: UInt64) -> UInt64 {
    let product: (high: UInt64, low: UInt64) =
        (hash ^ word ^ 0xA076_1D64_78BD_642F).multipliedFullWidth(by: 0x9E37_79B9_7F4A_7C15)
    return product.high ^ product.low
}

extension UnsafeRawPointer {
    @inlinable @inline(__always)
    package func word(at offset: Int) -> UInt64 { loadUnaligned(fromByteOffset: offset, as: UInt64.self) }
}

/// Lets a byte be compared with, and switched over, a character literal.
extension UInt8 {
    @_transparent @usableFromInline
    package static func == (byte: UInt8, character: Unicode.Scalar) -> Bool {
        UInt32(truncatingIfNeeded: byte) == character.value
    }

    @_transparent @usableFromInline
    package static func != (byte: UInt8, character: Unicode.Scalar) -> Bool { !(byte == character) }

    @_transparent @usableFromInline
    package static func ~= (character: Unicode.Scalar, byte: UInt8) -> Bool { byte == character }

    @inlinable package var isASCIIDigit: Bool { self &- 0x30 < 10 }
    @inlinable package var isASCIILetter: Bool { (self | 0x20) &- 0x61 < 26 }
    @inlinable package var isASCIIAlphanumeric: Bool { isASCIIDigit || isASCIILetter }
    @inlinable package var isJSONSpace: Bool { self == 0x20 || self == 0x0A || self == 0x0D || self == 0x09 }
    @inlinable package var lowercasedASCII: UInt8 { self &- 0x41 < 26 ? self | 0x20 : self }

    /// Whether this is one of these ASCII characters.
    @inlinable @inline(__always)
    package func isAny(of characters: StaticString) -> Bool {
        for index in 0..<characters.utf8CodeUnitCount where characters.utf8Start[index] == self { return true }
        return false
    }

    /// The value of this byte as a hexadecimal digit.
    @inlinable package var hexadecimalValue: UInt8? {
        if isASCIIDigit { return self &- 0x30 }
        return (self | 0x20) &- 0x61 < 6 ? (self | 0x20) &- 0x57 : nil
    }
}

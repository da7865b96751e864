/// A value in a document, as one pointer with no reference counting: what hot loops use.
/// It is valid only while its `Document` lives. Other code holds a `Node`, which keeps the document alive.
@usableFromInline @frozen
package struct Cursor: Hashable, Comparable {
    @usableFromInline let entry: UnsafePointer<Entry>

    @inlinable @inline(__always)
    init(_ entry: UnsafePointer<Entry>) { self.entry = entry }

    /// Within one document, this is source order.
    @inlinable @inline(__always)
    package static func < (left: Cursor, right: Cursor) -> Bool { left.entry < right.entry }

    @inlinable @inline(__always)
    package var kind: Kind { unsafeBitCast(UInt8(truncatingIfNeeded: entry.pointee.details & 7), to: Kind.self) }

    @inlinable @inline(__always)
    package var isContainer: Bool { entry.pointee.details & 4 != 0 }

    @inlinable @inline(__always)
    package var isTrue: Bool { entry.pointee.details & 15 == 9 }

    /// A number written with no fraction and no exponent.
    @inlinable @inline(__always)
    package var isPlainInteger: Bool { entry.pointee.details & 15 == 10 }

    @inlinable @inline(__always)
    package var hasDuplicateKeys: Bool { entry.pointee.details & 15 == 13 }

    /// A string's content with escapes undone, or a number in JSON's spelling. Empty for other kinds.
    @inlinable @inline(__always)
    package var text: UnsafeBufferPointer<UInt8> {
        UnsafeBufferPointer(
            start: UnsafePointer(bitPattern: UInt(truncatingIfNeeded: entry.pointee.payload)),
            count: Int(truncatingIfNeeded: entry.pointee.details &>> 4 & 0x3FFF_FFFF))
    }

    /// The number of items or members.
    @inlinable @inline(__always)
    package var count: Int { isContainer ? Int(truncatingIfNeeded: entry.pointee.payload & 0xFFFF_FFFF) : 0 }

    /// The number of entries that this value takes, its own included.
    @inlinable @inline(__always)
    package var span: Int { isContainer ? Int(truncatingIfNeeded: entry.pointee.payload &>> 32) : 1 }

    /// The entry that follows: a container's first item or key, or a key's value.
    @inlinable @inline(__always)
    package var successor: Cursor { Cursor(entry + 1) }

    /// The entry after this whole value.
    @inlinable @inline(__always)
    package var end: Cursor { Cursor(entry + span) }

    /// An array's items. Empty for other kinds.
    @inlinable @inline(__always)
    package var items: Children { Children(cursor: successor, remaining: kind == .array ? count : 0, skip: 0) }

    /// An object's keys; each one's `successor` is its value. Empty for other kinds.
    @inlinable @inline(__always)
    package var keys: Children { Children(cursor: successor, remaining: kind == .object ? count : 0, skip: 1) }

    /// The value of the first member with this key.
    @inlinable
    package subscript(name: UnsafeBufferPointer<UInt8>) -> Cursor? {
        var keys: Children = keys
        while let key = keys.next() {
            if key.text.equals(name) { return key.successor }
        }
        return nil
    }

    @inlinable
    package subscript(literal: StaticString) -> Cursor? {
        self[UnsafeBufferPointer(start: literal.utf8Start, count: literal.utf8CodeUnitCount)]
    }

    @usableFromInline @frozen
    package struct Children: Sequence, IteratorProtocol {
        @usableFromInline var cursor: Cursor
        @usableFromInline var remaining: Int
        @usableFromInline let skip: Int

        @inlinable @inline(__always)
        init(cursor: Cursor, remaining: Int, skip: Int) {
            self.cursor = cursor
            self.remaining = remaining
            self.skip = skip
        }

        @inlinable package var underestimatedCount: Int { remaining }

        @inlinable @inline(__always)
        package mutating func next() -> Cursor? {
            guard remaining > 0 else { return nil }
            let current: Cursor = cursor
            cursor = Cursor(current.entry + skip).end
            remaining &-= 1
            return current
        }
    }
}

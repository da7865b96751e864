/// Finds a name's position in a list, by hash, without making a `String`. It lives in an arena and borrows the names.
@usableFromInline @frozen
package struct KeyTable {
    @usableFromInline @frozen
    struct Slot {
        @usableFromInline var name: UnsafePointer<UInt8>?
        @usableFromInline var length: Int32 = -1
        @usableFromInline var index: Int32 = 0
    }

    @usableFromInline var slots: UnsafeMutablePointer<Slot>?
    @usableFromInline var shift: UInt64 = 0
    @usableFromInline var mask: Int = 0

    package init() {}

    package init(capacity: Int, in arena: Arena) {
        let bits: Int = Int.bitWidth - (max(capacity, 1) * 2).leadingZeroBitCount
        shift = UInt64(64 - bits)
        mask = 1 << bits - 1
        slots = arena.allocate(bytes: MemoryLayout<Slot>.stride << bits)
            .initializeMemory(as: Slot.self, repeating: Slot(), count: 1 << bits)
    }

    package init(_ names: [UnsafeBytes], in arena: Arena) {
        self.init(capacity: names.count, in: arena)
        for (index, name) in names.enumerated() { insert(name, index: index) }
    }

    /// Adds a name. One that is there already keeps its first position.
    package func insert(_ name: UnsafeBytes, index: Int) {
        guard let slot = slot(for: name), slot.pointee.length < 0 else { return }
        slot.pointee = Slot(name: name.baseAddress, length: Int32(name.count), index: Int32(index))
    }

    @inlinable @inline(__always)
    package subscript(name: UnsafeBufferPointer<UInt8>) -> Int? {
        guard let slot = slot(for: name), slot.pointee.length >= 0 else { return nil }
        return Int(slot.pointee.index)
    }

    /// The slot that holds the name, or the empty one where it belongs.
    @inlinable @inline(__always)
    func slot(for name: UnsafeBufferPointer<UInt8>) -> UnsafeMutablePointer<Slot>? {
        guard let slots else { return nil }
        var position = Int(truncatingIfNeeded: name.fingerprint &>> shift)
        while slots[position].length >= 0,
            !name.isSameKey(as: UnsafeBufferPointer(start: slots[position].name, count: Int(slots[position].length)))
        {
            position = (position &+ 1) & mask
        }
        return slots + position
    }
}

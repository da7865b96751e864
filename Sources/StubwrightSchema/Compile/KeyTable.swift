import StubwrightDocument

/// Finds a name's position in a list, by hash, without making a `String`. It lives in an arena and borrows the names.
package struct KeyTable {
    private struct Slot {
        var name: UnsafePointer<UInt8>?
        var length: Int32 = -1
        var index: Int32 = 0
    }

    private var slots: UnsafeMutablePointer<Slot>?
    private var shift: UInt64 = 0
    private var mask: Int = 0

    init() {}

    init(capacity: Int, in arena: Arena) {
        let bits: Int = Int.bitWidth - (max(capacity, 1) * 2).leadingZeroBitCount
        shift = UInt64(64 - bits)
        mask = 1 << bits - 1
        slots = arena.allocate(bytes: MemoryLayout<Slot>.stride << bits)
            .initializeMemory(as: Slot.self, repeating: Slot(), count: 1 << bits)
    }

    init(_ names: [UnsafeBytes], in arena: Arena) {
        self.init(capacity: names.count, in: arena)
        for (index, name) in names.enumerated() { insert(name, index: index) }
    }

    /// Adds a name. One that is there already keeps its first position.
    func insert(_ name: UnsafeBytes, index: Int) {
        guard let slot = slot(for: name), slot.pointee.length < 0 else { return }
        slot.pointee = Slot(name: name.baseAddress, length: Int32(name.count), index: Int32(index))
    }

    @inline(__always)
    package subscript(name: UnsafeBytes) -> Int? {
        guard let slot = slot(for: name), slot.pointee.length >= 0 else { return nil }
        return Int(slot.pointee.index)
    }

    /// The slot that holds the name, or the empty one where it belongs.
    @inline(__always)
    private func slot(for name: UnsafeBytes) -> UnsafeMutablePointer<Slot>? {
        guard let slots else { return nil }
        var position = Int(truncatingIfNeeded: name.fingerprint &>> shift)
        while slots[position].length >= 0,
            !name.equals(UnsafeBytes(start: slots[position].name, count: Int(slots[position].length)))
        {
            position = (position &+ 1) & mask
        }
        return slots + position
    }
}

extension Arena {
    /// A copy that lives as long as the arena. `Element` must hold no references.
    func store<Element>(_ elements: [Element]) -> List<Element> {
        guard !elements.isEmpty else { return .empty }
        let start: UnsafeMutablePointer<Element> = allocate(bytes: MemoryLayout<Element>.stride * elements.count)
            .initializeMemory(as: Element.self, from: elements, count: elements.count)
        return List(start: start, count: elements.count)
    }

    func store<Element>(one element: Element) -> UnsafeMutablePointer<Element> {
        allocate(bytes: MemoryLayout<Element>.stride).initializeMemory(as: Element.self, repeating: element, count: 1)
    }
}

/// An array in an arena.
package typealias List<Element> = UnsafeBufferPointer<Element>

extension UnsafeBufferPointer {
    package static var empty: Self { Self(start: nil, count: 0) }
}

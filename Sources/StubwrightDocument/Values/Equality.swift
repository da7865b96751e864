/// Equality as JSON Schema defines it: numbers by value, strings by code point, objects whatever their key order.
extension Cursor {
    package func isSameValue(as other: Cursor) -> Bool {
        guard kind == other.kind, count == other.count else { return false }
        switch kind {
        case .null: return true
        case .boolean: return isTrue == other.isTrue
        case .number: return Number(text) == Number(other.text)
        case .string: return text.equals(other.text)
        case .array: return items.elementsEqual(other.items) { $0.isSameValue(as: $1) }
        case .object:
            if count <= 16 {
                return keys.allSatisfy { other[$0.text]?.isSameValue(as: $0.successor) == true }
            }
            return sortedKeys.elementsEqual(other.sortedKeys) {
                $0.text.equals($1.text) && $0.successor.isSameValue(as: $1.successor)
            }
        }
    }

    private var sortedKeys: [Cursor] { keys.sorted { $0.text.lexicographicallyPrecedes($1.text) } }

    /// Equal for values that `isSameValue` finds equal.
    package var valueHash: UInt64 {
        switch kind {
        case .null: 1
        case .boolean: isTrue ? 2 : 3
        case .number: Number(text).fingerprint
        case .string: text.fingerprint
        case .array: items.reduce(4) { mixHash($0 &* 31, $1.valueHash) }
        case .object: keys.reduce(5) { $0 &+ mixHash($1.text.fingerprint &* 31, $1.successor.valueHash) }
        }
    }
}

extension Cursor.Children {
    /// Calls `body` with each key or item that equals an earlier one, and that earlier one, until it returns false.
    /// Takes linear time, and allocates only for a long list.
    @inline(__always)
    package func forEachRepeat(_ body: (_ repeated: Cursor, _ first: Cursor) -> Bool) {
        guard remaining > 1 else { return }
        guard remaining <= 32 else { return forEachRepeatByTable(body) }
        var seen: (low: UInt64, high: UInt64) = (0, 0)
        var rest: Self = self
        while let child = rest.next() {
            let hash: UInt64 = child.kind == .string ? child.text.fingerprint : child.valueHash
            let bits: (low: UInt64, high: UInt64) = (1 &<< (hash &>> 58), 1 &<< (hash &>> 52))
            if seen.low & bits.low != 0, seen.high & bits.high != 0,
                let first = first(where: { $0 == child || $0.isSameValue(as: child) }), first != child,
                !body(child, first)
            {
                return
            }
            seen = (seen.low | bits.low, seen.high | bits.high)
        }
    }

    private func forEachRepeatByTable(_ body: (Cursor, Cursor) -> Bool) {
        let bits: Int = Int.bitWidth - (remaining * 2).leadingZeroBitCount
        var slots: [(hash: UInt32, offset: UInt32)] = Array(repeating: (0, .max), count: 1 << bits)
        // Going from child to child waits on memory, and so does the table. Apart, the table's waits overlap.
        let hashed: [(child: Cursor, hash: UInt64)] = map {
            ($0, $0.kind == .string ? $0.text.fingerprint : mixHash($0.valueHash, 0))
        }
        children: for (child, hash) in hashed {
            var slot = Int(hash >> UInt64(64 - bits))
            while slots[slot].offset != .max {
                let first = Cursor(cursor.entry + Int(slots[slot].offset))
                if slots[slot].hash == UInt32(truncatingIfNeeded: hash), first.isSameValue(as: child) {
                    guard body(child, first) else { return }
                    continue children
                }
                slot = (slot + 1) & (slots.count - 1)
            }
            slots[slot] = (UInt32(truncatingIfNeeded: hash), UInt32(child.entry - cursor.entry))
        }
    }
}

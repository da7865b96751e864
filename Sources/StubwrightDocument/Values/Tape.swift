#if canImport(Darwin)
    import Darwin
#elseif canImport(Glibc)
    import Glibc
#endif

/// The growing array of entries behind a document. Whoever holds it last deallocates it.
struct Tape {
    private(set) var entries: UnsafeMutablePointer<Entry>
    private var capacity: Int
    private(set) var count: Int = 0
    private(set) var depth: Int = 0
    private(set) var deepest: Int = 0
    /// The index of the innermost open container. Until it closes, its payload holds the index of the one around it.
    private(set) var open: Int = -1
    var duplicates: [(repeated: Int, first: Int)] = []

    /// `capacity` is a guess, and is dropped if there is not that much memory.
    init(capacity: Int) {
        let guess: Int = max(capacity, 8)
        let stride: Int = MemoryLayout<Entry>.stride
        let memory: UnsafeMutableRawPointer? = malloc(guess * stride)
        memory?.preferHugePages(bytes: guess * stride)
        self.capacity = memory == nil ? 1 : guess
        entries = (memory ?? malloc(stride)).bindMemory(to: Entry.self, capacity: self.capacity)
    }

    func deallocate() { free(entries) }

    /// False if there is not enough memory. A reader of files asks before it adds entries, so that it can refuse.
    @inline(__always)
    mutating func makeRoom(for more: Int) -> Bool { count &+ more <= capacity || grow(by: more) }

    /// `realloc` can move a large block by remapping it, without a copy.
    @inline(never)
    private mutating func grow(by more: Int) -> Bool {
        let wanted: Int = max(capacity + capacity / 2, count + more)
        let size: Int = wanted * MemoryLayout<Entry>.stride
        guard let memory = realloc(entries, size) else { return false }
        memory.preferHugePages(bytes: size)
        entries = memory.bindMemory(to: Entry.self, capacity: wanted)
        capacity = wanted
        return true
    }

    @inline(__always)
    mutating func append(_ entry: Entry) {
        if count == capacity, !grow(by: 1) { fatalError("out of memory") }
        entries[count] = entry
        count &+= 1
    }

    @inline(__always)
    var isInObject: Bool { entries[open].details & 7 == 5 }

    /// False if that would nest too deeply.
    @inline(__always)
    mutating func begin(_ kind: Kind, position: Int) -> Bool {
        guard depth < Limits.nesting else { return false }
        var entry = Entry(kind, position: position)
        entry.payload = UInt64(truncatingIfNeeded: open) &<< 32
        open = count
        depth &+= 1
        if depth > deepest { deepest = depth }
        append(entry)
        return true
    }

    /// Counts one more item or member of the open container.
    @inline(__always)
    mutating func countChild() { entries[open].payload &+= 1 }

    @inline(__always)
    mutating func end() {
        let index: Int = open
        let payload: UInt64 = entries[index].payload
        open = Int(Int32(truncatingIfNeeded: payload &>> 32))
        depth &-= 1
        entries[index].payload = UInt64(truncatingIfNeeded: count &- index) &<< 32 | payload & 0xFFFF_FFFF
        let base: UnsafePointer<Entry> = UnsafePointer(entries)
        Cursor(base + index).keys.forEachRepeat { repeated, first in
            entries[index].details |= 8
            duplicates.append((repeated.entry - base, first.entry - base))
            return true
        }
    }
}

extension Finding {
    package static func outOfMemory(path: String) -> Finding {
        Finding(.limit, "there is not enough memory to read this file", at: Location(path: path))
    }

    static func tooDeep(at location: Location) -> Finding {
        Finding(.limit, "values nest more than \(Limits.nesting) deep, which is more than can be checked", at: location)
    }
}

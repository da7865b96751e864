import StubwrightDocument
import StubwrightSchema

/// What has been seen at one place in some samples. It counts values and keeps none, so no secret can come out of it.
final class ObservedValues {
    /// Anything deeper is left open: a schema nests twice as deep as its sample, and must stay inside the limit.
    static let deepest: Int = 64

    private(set) var count: Int = 0
    private(set) var types: TypeSet = []
    /// The formats that every string so far has.
    private(set) var formats: [Format] = [.dateTime, .date, .uuid, .email, .uri, .ipv4]
    /// 32, 64, or more for an integer that needs more.
    private(set) var integerBits: Int = 32
    private(set) var isTooDeep: Bool = false
    private(set) var items: ObservedValues?
    /// The values of objects whose keys are data. Set by `findMaps`.
    private(set) var mapValues: ObservedValues?
    private var storedRecord: ObservedObjects?

    var record: ObservedObjects? { storedRecord?.current }

    /// The types without null, and with any number as one.
    var kinds: TypeSet { types.subtracting(.null).union(types.contains(.integer) ? .number : []) }

    func add(_ value: Cursor, secretKeys: Set<Cursor> = [], depth: Int = 0) {
        count += 1
        types.formUnion(value.isPlainInteger ? .integer : value.kind == .number ? .number : TypeSet(value.kind))
        guard depth < Self.deepest else {
            isTooDeep = true
            return
        }
        switch value.kind {
        case .null, .boolean: break
        case .number:
            guard value.isPlainInteger, value.text.count > 9 else { break }
            integerBits = max(integerBits, Number(value.text).int64.map { Int32(exactly: $0) == nil ? 64 : 32 } ?? 128)
        case .string:
            // `a:b` is a URI by the letter, but seldom meant as one.
            formats.removeAll { !$0.accepts(value.text) || ($0 == .uri && !value.text.starts(with: "http".utf8)) }
        case .array:
            for item in value.items {
                items = items ?? ObservedValues()
                items?.add(item, secretKeys: secretKeys, depth: depth + 1)
            }
        case .object:
            storedRecord = storedRecord ?? ObservedObjects()
            storedRecord?.add(value, secretKeys: secretKeys, depth: depth)
        }
    }

    /// Turns the objects whose keys are data into maps, from here down.
    func findMaps() {
        if let record, record.isMap {
            let values = ObservedValues()
            for field in record.fields { values.merge(field.shape) }
            mapValues = values
            storedRecord = nil
        }
        for child in children { child.findMaps() }
    }

    var children: [ObservedValues] { [items, mapValues].compactMap { $0 } + (record?.fields.map(\.shape) ?? []) }

    /// Takes in all that `other` has seen, which is of no further use.
    func merge(_ other: ObservedValues) {
        var pending: [(ObservedObjects, ObservedObjects)] = []
        merge(other, pending: &pending)
        ObservedObjects.unite(pending)
    }

    /// Records can lead back to themselves, so they wait in `pending` and are not followed here.
    func merge(_ other: ObservedValues, pending: inout [(ObservedObjects, ObservedObjects)]) {
        count += other.count
        types.formUnion(other.types)
        formats.removeAll { !other.formats.contains($0) }
        integerBits = max(integerBits, other.integerBits)
        isTooDeep = isTooDeep || other.isTooDeep
        if let items, let theirs = other.items { items.merge(theirs, pending: &pending) }
        if let mapValues, let theirs = other.mapValues { mapValues.merge(theirs, pending: &pending) }
        if let record, let theirs = other.record { pending.append((record, theirs)) }
        items = items ?? other.items
        mapValues = mapValues ?? other.mapValues
        storedRecord = record ?? other.record
    }

    /// Whether one schema could describe both without losing much. Null and an empty list resemble anything.
    func resembles(_ other: ObservedValues, depth: Int = 0) -> Bool {
        guard depth < 4, !kinds.isEmpty, !other.kinds.isEmpty else { return true }
        guard kinds == other.kinds else { return false }
        if (mapValues != nil && other.record?.fields.isEmpty == false)
            || (other.mapValues != nil && record?.fields.isEmpty == false)
        {
            return false
        }
        for case (let mine?, let theirs?) in [(items, other.items), (mapValues, other.mapValues)]
        where !mine.resembles(theirs, depth: depth + 1) {
            return false
        }
        guard let record, let theirs = other.record else { return true }
        return record.resembles(theirs, sharing: 0.75, depth: depth + 1)
    }
}

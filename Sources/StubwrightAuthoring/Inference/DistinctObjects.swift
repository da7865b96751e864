/// The objects that have been found unlike each other so far. A new one is compared only with those that have one of its
/// rarest keys.
struct DistinctObjects {
    /// How many objects with one key a new object is compared with. Past that, two that are alike may each get a schema
    /// of their own, which accepts no less of their samples.
    private static let mostCompared: Int = 100

    private var records: [ObservedObjects] = []
    /// The first of `records` that each object is, or has taken in.
    private var positions: [ObjectIdentifier: Int] = [:]
    private var keys: [Set<[UInt8]>] = []
    /// For each key, the positions of the records that have it.
    private var holders: [[UInt8]: [Int]] = [:]

    /// Unites the object with the first that it resembles, or else keeps it.
    mutating func add(_ found: ObservedObjects) {
        guard let twin = twin(of: found) else {
            records.append(found)
            keys.append([])
            return enter(found, at: records.count - 1)
        }
        for absorbed in ObservedObjects.unite([(twin, found)]) {
            let known: [Int] = [absorbed, absorbed.current].compactMap { positions[ObjectIdentifier($0)] }
            if let first = known.min() { enter(absorbed.current, at: first) }
        }
    }

    private func twin(of found: ObservedObjects) -> ObservedObjects? {
        // Small objects must agree in every key: `{id, name}` is not `{id, name, price}`.
        let share: Double = found.fields.count >= 6 ? 0.85 : 1
        // A twin lacks no more keys than this, so it has one of any more.
        let spare: Int = found.fields.count - Int(share * Double(found.fields.count))
        let rarest: ArraySlice<[Int]> = found.fields.map { holders[$0.key] ?? [] }.sorted { $0.count < $1.count }
            .prefix(spare + 1)
        return Set(rarest.flatMap { $0.prefix(Self.mostCompared) }).sorted().map { records[$0] }.first {
            $0.current.resembles(found, sharing: share)
        }
    }

    private mutating func enter(_ record: ObservedObjects, at position: Int) {
        positions[ObjectIdentifier(record)] = position
        for field in record.fields where keys[position].insert(field.key).inserted {
            holders[field.key, default: []].append(position)
        }
    }
}

import StubwrightDocument
import StubwrightSampling
import StubwrightSchema

/// The receiver's shapes of one union, filed by what tells them apart, so that a sender's shape need not meet them all.
final class ShapeIndex {
    /// A longer `enum` is no tag.
    private static let mostTagValues: Int = 64

    /// The shapes that list the values of one key.
    private struct Listers {
        var all: Set<Int> = []
        var byValueHash: [UInt64: [Int]] = [:]
    }

    private let all: [Int]
    private var listers: [String: Listers] = [:]
    /// The shapes that do not list a key's values.
    private var unlisting: [String: [Int]] = [:]
    /// Each object under the rarest of its required keys, and under nil any shape that has none.
    private var byRequiredKey: [String?: [Int]] = [:]

    init(_ shapes: [Shape], of side: Side) {
        all = Array(shapes.indices)
        let objects: [ObjectKeys?] = shapes.map {
            $0.type == .object && $0.listingPart == nil ? side.keys(of: $0) : nil
        }
        let uses: [String: Int] = Dictionary(
            objects.flatMap { $0?.required ?? [] }.map { ($0, 1) }, uniquingKeysWith: +)
        for (position, keys) in objects.enumerated() {
            let rarest: String? = keys?.required.min { uses[$0, default: 0] < uses[$1, default: 0] }
            byRequiredKey[rarest, default: []].append(position)
            for key in keys?.named ?? [] {
                guard let list = keys?.schemas(of: key).flatMap(\.conjuncts).listingPart,
                    list.listedCount ?? 0 <= Self.mostTagValues
                else { continue }
                listers[key, default: Listers()].all.insert(position)
                for hash in Set(list.listedValues?.map(\.cursor.valueHash) ?? []) {
                    listers[key, default: Listers()].byValueHash[hash, default: []].append(position)
                }
            }
        }
    }

    /// The positions of all shapes but some that refuse one of a sender's tags or require another key than `keys`. They
    /// come in groups, each in rising order, since to join those would take a pass over the union.
    func positions(openTo shape: Shape, of sender: Side, withOnly keys: [String]?) -> [[Int]] {
        let groups: [[Int]] = keys.map { ($0.map(Optional.some) + [nil]).compactMap { byRequiredKey[$0] } } ?? [all]
        var fewest: Int = groups.map(\.count).reduce(0, +)
        var best: (key: String, matches: [Int])?
        // `nullable` admits null whatever is listed.
        for tag in sender.tags(of: shape) where tag.value != .null {
            guard let listing = listers[tag.key], let value = sender.node(of: tag.value) else { continue }
            let matches: [Int] = listing.byValueHash[value.cursor.valueHash] ?? []
            let count: Int = matches.count + all.count - listing.all.count
            guard count < fewest else { continue }
            fewest = count
            best = (tag.key, matches)
        }
        guard let (key, matches) = best, let listing = listers[key] else { return groups }
        return [matches, unlisting.cached(key) { all.filter { !listing.all.contains($0) } }]
    }
}

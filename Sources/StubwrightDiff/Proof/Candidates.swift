import StubwrightDocument

/// The receiver's shapes of one type at one place.
///
/// To weigh each of the sender's shapes against each of these would cost their product. So after a number of pairs, a shape
/// meets only those that are written nearest to it. What is not proved then is a gap like any other.
final class Candidates {
    static let mostPairs: Int = 4096
    private static let fewestWeighed: Int = 4

    /// Each has its own share of pairs, so that the search for a likeness takes none from the proof.
    enum Purpose {
        case pairing, ranking, splitting, proving
    }

    let all: [Variant]
    let positions: [Int]
    private let receiver: Side
    private var pairs: [Purpose: Int] = [:]
    private(set) lazy var index: ShapeIndex = ShapeIndex(all.map(\.shape), of: receiver)

    init(_ all: [Variant], of receiver: Side) {
        self.all = all
        self.receiver = receiver
        positions = Array(all.indices)
    }

    var count: Int { all.count }

    subscript(position: Int) -> Variant { all[position] }

    /// As many of some groups of rising positions as may still be weighed, around `centre`.
    func share(of groups: [[Int]], around centre: Int, for purpose: Purpose) -> [Int] {
        groups.flatMap { positions -> ArraySlice<Int> in
            let count: Int = min(positions.count, max(Self.fewestWeighed, Self.mostPairs - pairs[purpose, default: 0]))
            pairs[purpose, default: 0] += count
            let start: Int = min(max(0, positions.partitionPoint { $0 >= centre } - count / 2), positions.count - count)
            return positions[start..<start + count]
        }.sorted()
    }
}

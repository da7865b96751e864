/// Some offsets of a text, as sorted ranges that do not touch.
package struct OffsetSet: Sendable {
    private var ranges: [Range<Int>] = []

    /// The ranges may overlap, and may come in any order.
    package init(_ unsorted: [Range<Int>]) {
        for range in unsorted.sorted(by: { $0.lowerBound < $1.lowerBound }) where !range.isEmpty {
            if let last = ranges.last, range.lowerBound <= last.upperBound {
                ranges[ranges.count - 1] = last.lowerBound..<max(last.upperBound, range.upperBound)
            } else {
                ranges.append(range)
            }
        }
    }

    package func ranges(overlapping window: Range<Int>) -> [Range<Int>] {
        let first: Int = ranges.partitionPoint { $0.upperBound > window.lowerBound }
        return Array(ranges[first...].prefix { $0.lowerBound < window.upperBound })
    }

    package func overlaps(_ window: Range<Int>) -> Bool {
        let first: Int = ranges.partitionPoint { $0.upperBound > window.lowerBound }
        return first < ranges.count && ranges[first].lowerBound < window.upperBound
    }

    /// The text with `word` in the place of each range.
    package func replacing(in text: some Collection<UInt8>, with word: String) -> [UInt8] {
        Array(text).replacing(ranges.map { ($0, Array(word.utf8)) })
    }
}

extension Array where Element == UInt8 {
    /// The bytes with each range replaced. The ranges are in order, and do not overlap.
    package func replacing(_ edits: [(range: Range<Int>, bytes: [UInt8])]) -> [UInt8] {
        var result: [UInt8] = []
        var end = 0
        for edit in edits {
            result += self[end..<edit.range.lowerBound]
            result += edit.bytes
            end = edit.range.upperBound
        }
        return result + self[end...]
    }
}

extension RandomAccessCollection {
    /// The index of the first element that satisfies `predicate`, or `endIndex` if none does, by binary search.
    /// Every element that satisfies it must come after every element that does not.
    @inlinable
    package func partitionPoint(where predicate: (Element) -> Bool) -> Index {
        var low: Index = startIndex
        var high: Index = endIndex
        while low < high {
            let middle: Index = index(low, offsetBy: distance(from: low, to: high) / 2)
            if predicate(self[middle]) { high = middle } else { low = index(after: middle) }
        }
        return low
    }
}

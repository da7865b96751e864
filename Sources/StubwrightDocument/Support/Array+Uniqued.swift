extension Array where Element: Hashable {
    /// Each element once, where it first stands.
    @inlinable
    package var uniqued: [Element] {
        var seen: Set<Element> = []
        return filter { seen.insert($0).inserted }
    }
}

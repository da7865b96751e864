/// Finds the schemas that lead back to themselves through `$ref` and `allOf`, visiting each schema once however many
/// are asked about. These are the strongly connected components, by the path-based algorithm, with no recursion.
struct ConjunctionLoops {
    private var visitOrder: [Schema: Int] = [:]
    /// The schemas whose component is known.
    private var settled: Set<Schema> = []
    private var circular: Set<Schema> = []

    /// Whether a `$ref` among the schema's conjuncts points back at it.
    mutating func isCircular(_ schema: Schema) -> Bool {
        if visitOrder[schema] == nil { visit(schema) }
        return circular.contains(schema)
    }

    private mutating func visit(_ start: Schema) {
        var path: [(schema: Schema, onward: [Schema])] = []
        var unsettled: [Schema] = []
        // The first of each run of `unsettled` that is known to be one component.
        var heads: [(order: Int, position: Int)] = []
        var next: Schema? = start
        repeat {
            if let schema = next, let order = visitOrder[schema] {
                while !settled.contains(schema), let head = heads.last, head.order > order { heads.removeLast() }
            } else if let schema = next {
                heads.append((visitOrder.count, unsettled.count))
                visitOrder[schema] = visitOrder.count
                unsettled.append(schema)
                path.append((schema, schema.compiled.pointee.conjunctions))
            } else if let left = path.popLast()?.schema, let head = heads.last, head.order == visitOrder[left] {
                let component: Set<Schema> = Set(unsettled[head.position...])
                circular.formUnion(component.compactMap { $0.compiled.pointee.reference }.filter(component.contains))
                settled.formUnion(component)
                unsettled.removeSubrange(head.position...)
                heads.removeLast()
            }
            next = path.isEmpty ? nil : path[path.count - 1].onward.popLast()
        } while !path.isEmpty
    }
}

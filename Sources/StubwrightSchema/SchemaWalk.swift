import StubwrightDocument

/// From a schema to the others that apply to the same value.
extension Schema {
    /// This schema and those that always apply with it, through `$ref` and `allOf`. They come in the order in which
    /// they are written, so a base type's properties precede those that a subtype adds after it.
    package var conjuncts: [Schema] {
        guard !compiled.pointee.conjunctions.isEmpty else { return [self] }
        if let known = compiler.conjuncts[self] { return known }
        var found: [Schema] = []
        var pending: [Schema] = [self]
        var seen: Set<Schema> = []
        while let next = pending.popLast() {
            guard seen.insert(next).inserted else { continue }
            found.append(next)
            pending += next.compiled.pointee.conjunctions.reversed()
        }
        if compiler.evaluates { compiler.conjuncts[self] = found }
        return found
    }

    /// Whether every value meets a schema that passes `test`: a conjunct, or one in each branch of a union. A branch that
    /// admits only null does not count.
    package func alwaysHolds(_ test: (Keywords) -> Bool) -> Bool {
        var known: [Schema: Bool] = [:]
        func holds(_ schema: Schema, depth: Int) -> Bool {
            if let answer = known[schema] { return answer }
            known[schema] = false
            let parts: [Keywords] = schema.conjuncts.map(\.keywords)
            func holdsInEach(_ branches: List<Schema>?) -> Bool {
                var holdsInSome = false
                for branch in branches ?? .empty where !branch.conjuncts.contains(where: \.admitsOnlyNull) {
                    guard holds(branch, depth: depth + 1) else { return false }
                    holdsInSome = true
                }
                return holdsInSome
            }
            let answer: Bool =
                parts.contains(where: test)
                || (depth < 8 && parts.contains { holdsInEach($0.anyOf) || holdsInEach($0.oneOf) })
            known[schema] = answer
            return answer
        }
        return holds(self, depth: 0)
    }

    private var admitsOnlyNull: Bool {
        keywords.types == .null || listedValues?.allSatisfy { $0.kind == .null } == true
    }

    /// This schema and those that `step` leads to, nearest first and each once, however they loop.
    package func closure(_ step: (Keywords) -> [Schema]) -> [Schema] {
        var seen: Set<Schema> = []
        return closure(skipping: &seen, step)
    }

    /// Adds to `seen`, so that the closures of many schemas cost no more together than one.
    func closure(skipping seen: inout Set<Schema>, _ step: (Keywords) -> [Schema]) -> [Schema] {
        var found: [Schema] = seen.insert(self).inserted ? [self] : []
        var next = 0
        while next < found.count {
            found += step(found[next].keywords).filter { seen.insert($0).inserted }
            next += 1
        }
        return found
    }
}

/// From schemas that all apply to one value, such as a schema's `conjuncts`, to those of a part of that value.
/// `unevaluatedProperties` and `unevaluatedItems` count only for a part that none of the schemas describes otherwise.
extension Collection<Schema> {
    package func schemas(ofProperty name: String) -> [Schema] { name.withUTF8Bytes { schemas(ofProperty: $0) } }

    func schemas(ofProperty name: UnsafeBytes) -> [Schema] {
        var found: [Schema] = []
        for schema in self {
            let keywords: UnsafePointer<Keywords> = schema.compiled
            let before: Int = found.count
            if let own = keywords.pointee.property(named: name)?.schema { found.append(own) }
            // A search that gives up counts as a match, so that what the schema calls secret stays so.
            for entry in keywords.pointee.patternProperties
            where entry.pattern.takeUnretainedValue().search(name) != .noMatch {
                found.append(entry.schema)
            }
            if found.count == before, let rest = keywords.pointee.additionalProperties { found.append(rest) }
        }
        return found.isEmpty ? compactMap { $0.compiled.pointee.unevaluatedProperties } : found
    }

    package func schemas(ofItem index: Int) -> [Schema] {
        let found: [Schema] = compactMap { schema in
            let prefix: List<Schema> = schema.compiled.pointee.prefixItems
            return index < prefix.count ? prefix[index] : schema.compiled.pointee.items
        }
        return found.isEmpty ? compactMap { $0.compiled.pointee.unevaluatedItems } : found
    }
}

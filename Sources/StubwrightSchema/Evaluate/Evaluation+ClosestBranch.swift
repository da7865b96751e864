import StubwrightDocument

/// When no branch of a union matches, only the faults of the one that was most likely meant are of use.
extension Evaluation {
    private struct Attempt {
        let branch: Schema
        let faults: [Fault]
        let remarks: [Remark]
    }

    @inline(never)
    mutating func explainUnion(_ keyword: Keyword, _ branches: List<Schema>, of schema: Schema, _ value: Cursor) {
        let firstFault: Int = faults.count
        if let named = validator.branch(of: schema, among: branches, namedBy: value) {
            adopt(attempt(named, value, shallow: isShallow), isOneOfSeveral: true)
        } else if !explainByTag(branches, of: schema, value) {
            explainByLikeness(Array(branches), of: schema, value)
        }
        if faults.count == firstFault { record(Fault(kind: .noBranch(keyword), schema: schema, value: value)) }
    }

    /// Spares a wide union the look at each branch. False where the value's tag does not settle which are closest.
    private mutating func explainByTag(_ branches: List<Schema>, of schema: Schema, _ value: Cursor) -> Bool {
        guard let index = validator.index(of: branches), let tag = index.place(ofTagIn: value) else { return false }
        if index.knows(tag: tag) {
            explainByLikeness(index.candidates(for: tag), of: schema, value, hasRivals: true)
        } else if let tags = index.everyTag, index.admitsKind(of: tag) {
            record(Fault(kind: .tags(tags), schema: schema, value: tag))
        } else {
            return false
        }
        return true
    }

    /// - Parameter hasRivals: whether the union has more branches, which a wrong tag has ruled out.
    private mutating func explainByLikeness(
        _ branches: [Schema], of schema: Schema, _ value: Cursor, hasRivals: Bool = false
    ) {
        var types: TypeSet = []
        var candidates: [Attempt] = []
        for branch in branches {
            let glance: Attempt = attempt(branch, value, shallow: true)
            if let wanted = glance.faults.lazy.compactMap({ $0.wantedTypes(of: value) }).first {
                types.formUnion(wanted)
            } else {
                candidates.append(glance)
            }
        }
        guard !candidates.isEmpty else {
            if schema.compiled.pointee.isNullable { types.insert(.null) }
            let origin: Schema = branches.first { $0.node["nullable"] != nil } ?? schema
            if !types.isEmpty { record(Fault(kind: .type(types), schema: origin, value: value)) }
            return
        }
        if candidates.count > 1, let merged = Self.sharedFault(of: candidates, schema, value) {
            return record(merged)
        }
        let ranks: [Int] = candidates.map { Self.rank($0, value) }
        let best: Int? = ranks.max()
        let closest: [Schema] = zip(candidates, ranks).filter { $1 == best }.map(\.0.branch)
        if closest.count > 1, Self.onlyLackProperties(zip(candidates, ranks).filter { $1 == best }.map(\.0), value) {
            return
        }
        let full: [Attempt] = closest.prefix(isShallow ? 1 : branchesExplained).map {
            attempt($0, value, shallow: isShallow)
        }
        if let fewest = full.min(by: { $0.faults.count < $1.faults.count }) {
            adopt(fewest, isOneOfSeveral: hasRivals || candidates.count > 1)
        }
    }

    private mutating func attempt(_ branch: Schema, _ value: Cursor, shallow: Bool) -> Attempt {
        let saved: (faults: Int, remarks: Int, isShallow: Bool) = (faults.count, remarks.count, isShallow)
        isShallow = shallow
        _ = evaluate(branch, value, nil)
        isShallow = saved.isShallow
        defer {
            faults.removeSubrange(saved.faults...)
            remarks.removeSubrange(saved.remarks...)
        }
        return Attempt(
            branch: branch, faults: Array(faults[saved.faults...]), remarks: Array(remarks[saved.remarks...]))
    }

    private mutating func adopt(_ attempt: Attempt, isOneOfSeveral: Bool) {
        remarks += attempt.remarks
        for var fault in attempt.faults {
            if isOneOfSeveral, fault.branch == nil { fault.branch = attempt.branch }
            faults.append(fault)
        }
    }

    /// Where every branch wants another value in the same place, that is one fault with all of those values.
    private static func sharedFault(of attempts: [Attempt], _ schema: Schema, _ value: Cursor) -> Fault? {
        let missedValues: [[Cursor: Fault]] = attempts.map { attempt in
            Dictionary(attempt.faults.filter { $0.wantedValues != nil }.map { ($0.value, $0) }) { first, _ in first }
        }
        for place in attempts[0].faults.map(\.value) where missedValues.allSatisfy({ $0[place] != nil }) {
            let faults: [Fault] = missedValues.compactMap { $0[place] }
            guard place == value || faults.contains(where: \.isTag) else { continue }
            return Fault(kind: .tags(faults.flatMap { $0.wantedValues ?? [] }), schema: schema, value: place)
        }
        return nil
    }

    /// Whether missing properties are all that the branches object to. `anyOf: [required: [a], required: [b]]` is a
    /// choice, and to name only the first would mislead.
    private static func onlyLackProperties(_ attempts: [Attempt], _ value: Cursor) -> Bool {
        attempts.allSatisfy { $0.branch.keywords.requiredCount > 0 && $0.branch.keywords.declaredCount == 0 }
            && attempts.allSatisfy { !$0.faults.isEmpty && $0.faults.allSatisfy { $0.value == value } }
    }

    /// Higher for a closer branch: no wrong tag, then more of the payload's keys known and fewer faults.
    private static func rank(_ attempt: Attempt, _ value: Cursor) -> Int {
        let describers: [Schema] = attempt.remarks.filter { $0.value == value }.map(\.schema)
        let known: Int = value.keys.reduce(0) { count, key in
            describers.contains { $0.compiled.pointee.propertyTable[key.text] != nil } ? count + 1 : count
        }
        return 2 * known - attempt.faults.count - (attempt.faults.contains(where: \.isTag) ? 1 << 24 : 0)
    }
}

extension Fault {
    /// The types that would do, if this fault is that `place` is of the wrong kind altogether.
    fileprivate func wantedTypes(of place: Cursor) -> TypeSet? {
        guard value == place else { return nil }
        switch kind {
        case .type(let types): return types
        case .never: return []
        default: return nil
        }
    }
}

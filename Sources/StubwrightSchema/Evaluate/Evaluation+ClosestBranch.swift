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
        } else {
            explainByLikeness(keyword, branches, of: schema, value)
        }
        if faults.count == firstFault { record(Fault(kind: .noBranch(keyword), schema: schema, value: value)) }
    }

    private mutating func explainByLikeness(
        _ keyword: Keyword, _ branches: List<Schema>, of schema: Schema, _ value: Cursor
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
            adopt(fewest, isOneOfSeveral: candidates.count > 1)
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
        places: for place in attempts[0].faults where place.wantedValues != nil {
            var allowed: [Fault.Allowed] = []
            var hasTag: Bool = place.value == value
            for attempt in attempts {
                guard
                    let fault = attempt.faults.first(where: { $0.value == place.value && $0.wantedValues != nil }
                    )
                else { continue places }
                allowed += fault.wantedValues ?? []
                hasTag = hasTag || fault.isTag
            }
            if hasTag { return Fault(kind: .values(allowed, isTag: true), schema: schema, value: place.value) }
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

    fileprivate var wantedValues: [Allowed]? {
        guard case .values(let values, _) = kind else { return nil }
        return values
    }

    fileprivate var isTag: Bool {
        guard case .values(_, let isTag) = kind else { return false }
        return isTag
    }
}

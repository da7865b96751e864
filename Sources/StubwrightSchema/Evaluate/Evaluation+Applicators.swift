import StubwrightDocument

/// The keywords that apply other schemas to the same value.
extension Evaluation {
    mutating func checkApplicators(
        _ schema: Schema, _ keywords: UnsafePointer<Keywords>, _ value: Cursor, _ marks: EvaluatedMarks?
    ) -> Bool {
        var isValid = true
        if records, value.kind == .object { remark(.describesObject, schema, value) }
        if let target = keywords.pointee.reference { isValid = evaluate(target, value, marks) }
        if let (fallback, anchor) = keywords.pointee.dynamicReference, isValid || continuesAfterFault {
            isValid = evaluate(anchor.flatMap { outermost(anchor: $0) } ?? fallback, value, marks) && isValid
        }
        for part in keywords.pointee.allOf where isValid || continuesAfterFault {
            isValid = evaluate(part, value, marks) && isValid
        }
        if let branches = keywords.pointee.anyOf, isValid || continuesAfterFault {
            isValid = checkUnion(.anyOf, branches, of: schema, value, marks) && isValid
        }
        if let branches = keywords.pointee.oneOf, isValid || continuesAfterFault {
            isValid = checkUnion(.oneOf, branches, of: schema, value, marks) && isValid
        }
        if let forbidden = keywords.pointee.not, isValid || continuesAfterFault,
            testWithoutExcuses(forbidden, value, nil)
        {
            isValid = reject(.not, schema, value)
        }
        if let condition = keywords.pointee.condition, isValid || continuesAfterFault,
            let consequence = testWithoutExcuses(condition, value, marks)
                ? keywords.pointee.then : keywords.pointee.otherwise
        {
            isValid = evaluate(consequence, value, marks) && isValid
        }
        guard !keywords.pointee.dependencies.isEmpty, isValid || continuesAfterFault else { return isValid }
        return checkDependencies(schema, value, marks) && isValid
    }

    /// A verdict that records nothing. Marks are kept only if it is a pass.
    mutating func test(_ schema: Schema, _ value: Cursor, _ marks: EvaluatedMarks?) -> Bool {
        let saved: (Bool, Bool, Bool) = (records, isTentative, mayHaveRemarks)
        records = false
        isTentative = true
        let ownMarks: EvaluatedMarks? = marks == nil ? nil : Self.allocateMarks(for: value)
        let passes: Bool = evaluate(schema, value, ownMarks)
        if let marks, let ownMarks {
            for index in 0..<value.count where passes && ownMarks[index] { marks[index] = true }
            ownMarks.deallocate()
        }
        records = saved.0
        isTentative = saved.1
        mayHaveRemarks = saved.2 || (passes && mayHaveRemarks)
        return passes
    }

    /// As `test`, for `not` and `if`, where `required` asks a question and so excuses no property.
    private mutating func testWithoutExcuses(_ schema: Schema, _ value: Cursor, _ marks: EvaluatedMarks?) -> Bool {
        let saved: (Bool, Bool) = (excusesNothing, mayHaveRemarks)
        excusesNothing = true
        defer { (excusesNothing, mayHaveRemarks) = saved }
        return test(schema, value, marks)
    }

    private mutating func checkUnion(
        _ keyword: Keyword, _ branches: List<Schema>, of schema: Schema, _ value: Cursor, _ marks: EvaluatedMarks?
    ) -> Bool {
        if schema.compiled.pointee.discriminatingProperty != nil, isReentered(schema, value) { return true }
        guard let index = validator.index(of: branches), let tag = index.place(ofTagIn: value) else {
            return checkUnion(keyword, branches, trying: branches, of: schema, value, marks)
        }
        return index.candidates(for: tag).withUnsafeBufferPointer {
            checkUnion(keyword, branches, trying: $0, of: schema, value, marks)
        }
    }

    /// `candidates` are the branches that the value may match.
    private mutating func checkUnion(
        _ keyword: Keyword, _ branches: List<Schema>, trying candidates: List<Schema>, of schema: Schema,
        _ value: Cursor, _ marks: EvaluatedMarks?
    ) -> Bool {
        let needsAll: Bool = keyword == .oneOf || marks != nil
        var first: Schema?
        var matched = 0
        for branch in candidates where test(branch, value, marks) {
            first = first ?? branch
            matched &+= 1
            guard needsAll else { break }
        }
        guard var chosen = first else {
            if continuesAfterFault { explainUnion(keyword, branches, of: schema, value) }
            return false
        }
        if matched > 1, keyword == .oneOf {
            guard let settled = settleOverlap(branches, trying: candidates, of: schema, value) else { return false }
            chosen = settled
        } else if schema.compiled.pointee.discriminatingProperty != nil,
            let named = validator.branch(of: schema, among: branches, namedBy: value), named != chosen
        {
            if keyword == .anyOf, test(named, value, nil) {
                chosen = named
            } else {
                remark(.mismatch(named: named, matched: chosen), schema, value)
            }
        }
        return !records || evaluate(chosen, value, nil)
    }

    /// Whether a union is reached again from inside one of its own branches, where the choice has been made. Generators
    /// write inheritance as a parent that lists its children, each of which includes the parent by `allOf`.
    private func isReentered(_ schema: Schema, _ value: Cursor) -> Bool {
        trail[..<(depth - 1)].reversed().lazy.prefix { $0.value == value }.contains { $0.schema == schema }
    }

    /// Remarks on the subtype that a value names. It has no say in the verdict on its base, but a decoder will go by
    /// it.
    @inline(never)
    mutating func noteSubtype(of base: Schema, _ value: Cursor) {
        guard !excusesNothing, let named = validator.subtype(of: base, namedBy: value),
            !trail[..<depth].reversed().lazy.prefix(while: { $0.value == value }).contains(where: { $0.schema == named }
            )
        else { return }
        remark(.subtype(named), base, value)
    }

    /// The branch that a value is taken for although several match, if there is a reason to prefer one.
    @inline(never)
    private mutating func settleOverlap(
        _ branches: List<Schema>, trying candidates: List<Schema>, of schema: Schema, _ value: Cursor
    ) -> Schema? {
        let matching: [Schema] = candidates.filter { test($0, value, nil) }
        if hasExcusedProperty, !excusesNothing {
            // A branch that matches only because its required property is excused is no rival.
            let strict: [Schema] = matching.filter { testWithoutExcuses($0, value, nil) }
            if strict.count == 1 { return strict[0] }
        }
        if let named = validator.branch(of: schema, among: branches, namedBy: value), matching.contains(named) {
            remark(.overlap(matching), schema, value)
            return named
        }
        _ = reject(.severalBranches(matching), schema, value)
        return nil
    }

    private mutating func checkDependencies(_ schema: Schema, _ value: Cursor, _ marks: EvaluatedMarks?) -> Bool {
        var isValid = true
        for dependency in schema.compiled.pointee.dependencies where has(dependency.trigger, in: value) {
            steps -= 1 + dependency.names.count
            for name in dependency.names where !has(name, in: value) && !isExcused(name, in: value) {
                isValid = reject(.missingDependent(name: name, trigger: dependency.trigger), schema, value)
            }
            if let dependent = dependency.schema { isValid = evaluate(dependent, value, marks) && isValid }
        }
        return isValid
    }

    @inline(never)
    private func outermost(anchor: UnsafeBytes) -> Schema? {
        let name: String = anchor.string
        for step in trail[..<depth] {
            if let target = step.schema.compiled.pointee.scope?.takeUnretainedValue().dynamicAnchors[name] {
                return validator.schema(at: target)
            }
        }
        return nil
    }
}

import StubwrightContract
import StubwrightDocument
import StubwrightSchema

/// Finds values for schemas by building a likely one and, where the validator objects, backtracking.
///
/// Unions are chosen up front. `if`, `not`, dependencies and the rivals in a `oneOf` are looked at only when a
/// candidate breaks one, so that twenty conditions do not make a million cases. It recurses: call it on a deep stack.
///
/// Branches are tried in the order in which they are written. In a syntax tree, that nests every kind of node before it
/// comes to a leaf. So once a search runs away, the solver starts again, and is frugal from then on.
final class Solver {
    /// Bounds on the tries for one value, and on nesting. `Effort` bounds the whole.
    private static let localTries: Int = 300
    private static let naturalTries: Int = 100
    private static let deepest: Int = 120
    /// Equal parts are shared, so a payload too large to write, or even to count, is quickly built.
    private static let mostValues: Int = 5_000_000
    /// A recursive schema whose smallest value comes out larger than this has run away.
    private static let mostRecursiveValues: Int = 1000

    private struct CacheKey: Hashable {
        let requirements: Requirements
        let isLenient: Bool
    }

    private struct Ancestor {
        let identity: [Schema]
        let isSmallest: Bool
    }

    let validator: Validator
    let direction: Direction
    let tables: SchemaTables
    let seed: UInt64
    let cipher: (any Cipher)?
    /// Whether values are for a person to read, and not to show how little the contract promises.
    let isLifelike: Bool
    /// The status of the response, for a lifelike body that repeats it.
    let status: Int?
    /// Whether to make do with what this tool accepts and the specification's letter does not.
    private(set) var isLenient: Bool = false
    /// Whether to take the cheapest way first: the shallowest branch, and the simplest difference from a rival.
    private(set) var isFrugal: Bool = false
    /// Whether the last search ran out of steps, so that its failure says nothing of what the contract allows.
    private(set) var hasGivenUp: Bool = false
    var effort: Effort = Effort()
    /// Why the last value that could not be found could not.
    var obstacle: Obstacle?
    /// Set when a key could not be read. Leaving the value out would hide that.
    var keyFailure: Finding?
    var trail: [Step] = []
    var depths: Depths = Depths()

    private var answers: [CacheKey: SolvedValue] = [:]
    private var refusals: [CacheKey: Obstacle?] = [:]
    private var ancestors: [Ancestor] = []
    /// Counts the failures that depend on what encloses a value, which therefore cannot be kept.
    private var contextualFailures: Int = 0
    private var localTriesLeft: Int = 0

    init(
        validator: Validator, direction: Direction, seed: UInt64, cipher: (any Cipher)?, isLifelike: Bool = false,
        status: Int? = nil, tables: SchemaTables? = nil
    ) {
        self.validator = validator
        self.direction = direction
        self.tables = tables ?? SchemaTables(direction: direction)
        self.seed = seed
        self.cipher = cipher
        self.isLifelike = isLifelike
        self.status = status
    }

    /// A value that the validator has accepted whole: by the specification's letter if there is one.
    func find(_ requirements: Requirements, target: VariationTarget? = nil) -> SolvedValue? {
        defer { isLenient = false }
        let aim: Effort.Aim = target != nil ? .variation : requirements.detail > 0 ? .fuller : .smallest
        for lenient in [false, true] {
            isLenient = lenient
            let accepted: SolvedValue? = bounded(requirements, for: aim) {
                guard let found = solve(requirements, target: target), effort.charge(found.size * Effort.Cost.value)
                else { return nil }
                return accepts(found.json, requirements.schemas) ? found : fail(.refused(found.json), found.merged)
            }
            if let accepted { return accepted }
        }
        return nil
    }

    /// Runs one search within the steps that it is granted, and again if it turns the solver frugal.
    private func bounded(_ requirements: Requirements, for aim: Effort.Aim, _ search: () -> SolvedValue?)
        -> SolvedValue?
    {
        let failures: Int = contextualFailures
        effort.begin(!isFrugal ? .inWrittenOrder : isLenient ? .lenient : .strict, for: aim)
        let found: SolvedValue? = search()
        hasGivenUp = effort.isSpent
        let isBloated: Bool =
            aim == .smallest && contextualFailures > failures
            && found?.size ?? 0 > Self.mostRecursiveValues
        effort.end(foundPayload: found != nil && aim != .variation && !hasGivenUp && !isBloated)
        guard isFrugal || !(hasGivenUp || isBloated) else {
            isFrugal = true
            answers = [:]
            refusals = [:]
            return bounded(requirements, for: aim, search)
        }
        return hasGivenUp ? fail(.tooManyTries, mergedSchema(of: requirements)) : found
    }

    /// A value for a payload or for one part of it. An answer with no target is kept, and so is a failure.
    func solve(_ requirements: Requirements, target: VariationTarget?) -> SolvedValue? {
        guard effort.isRunning else {
            return bounded(requirements, for: .variation) { solve(requirements, target: target) }
        }
        guard effort.charge(Effort.Cost.part) else { return nil }
        let key = CacheKey(requirements: requirements, isLenient: isLenient)
        if target == nil {
            if let known = answers[key] { return known }
            if let known = refusals[key] {
                obstacle = known
                return nil
            }
        }
        let saved: (tries: Int, failures: Int) = (localTriesLeft, contextualFailures)
        localTriesLeft = Self.localTries
        defer { localTriesLeft = saved.tries }
        let merged: MergedSchema = mergedSchema(of: requirements)
        if requirements.isSparse, target == nil, !trail.isEmpty, nullability(of: merged.parts) != nil,
            let null = null(requirements, merged)
        {
            return null
        }
        let wantsNull: Bool = target?.goal == .value(.null) && target?.steps.isEmpty == true
        let found: SolvedValue? =
            wantsNull
            ? null(requirements, merged)
            : search(merged, requirements, target) ?? lastResort(requirements, merged, target)
        guard target == nil, !effort.isSpent else { return found }
        answers[key] = found
        if found == nil, contextualFailures == saved.failures { refusals[key] = .some(obstacle) }
        return found
    }

    func solve(_ requirements: Requirements, at step: Step, target: VariationTarget?) -> SolvedValue? {
        trail.append(step)
        defer { trail.removeLast() }
        return solve(requirements, target: target)
    }

    /// A value for a merged schema, found by making its open choices one at a time.
    func search(_ merged: MergedSchema, _ requirements: Requirements, _ target: VariationTarget?) -> SolvedValue? {
        localTriesLeft -= 1
        guard effort.charge(Effort.Cost.choice + Effort.Cost.part * merged.parts.count), localTriesLeft >= 0 else {
            return obstacle == nil ? fail(.tooManyTries, merged) : nil
        }
        if isFrugal, let own = merged.selfContradiction { return fail(.matches(own), merged) }
        if let defect = merged.parts.lazy.compactMap(\.defect).first { return fail(.unusable(defect), merged) }
        guard !merged.types.isEmpty else { return fail(.noType, merged) }
        if let steered = target.flatMap({ deciding(merged, towards: $0.branches) }) {
            return search(steered, requirements, target)
        }
        guard merged.unions.isEmpty else {
            return naturalChoice(merged, requirements, target)
                ?? first(of: options(merged, requirements, target), requirements, target)
        }
        if let values = givenValues(merged, requirements, target) {
            return pick(from: values, merged, requirements, target)
        }
        for type in types(toTry: merged, requirements, target) {
            let isContainer: Bool = type == .object || type == .array
            let found: SolvedValue? =
                isContainer
                ? container(type, merged, requirements, target)
                : pick(from: scalars(type, merged, requirements), merged, requirements, target)
            if let found { return found }
        }
        return nil
    }

    /// A value of the first branch of a `oneOf` that needs no other branch's key to be told from it. Failing uses up
    /// none of the tries that the value has.
    private func naturalChoice(_ merged: MergedSchema, _ requirements: Requirements, _ target: VariationTarget?)
        -> SolvedValue?
    {
        guard isLifelike, !isFrugal, !merged.keepsToOwnKeys, merged.unions[0].isExclusive else { return nil }
        let tries: Int = localTriesLeft
        defer { localTriesLeft = tries }
        localTriesLeft = Self.naturalTries
        return first(of: options(merged.with { $0.keepsToOwnKeys = true }, requirements, target), requirements, target)
    }

    private func first(
        of candidates: some Sequence<MergedSchema>, _ requirements: Requirements, _ target: VariationTarget?
    ) -> SolvedValue? {
        for merged in candidates {
            guard localTriesLeft >= 0, !effort.isSpent else { break }
            if let found = search(merged, requirements, target) { return found }
        }
        return nil
    }

    /// Null, if the requirements allow it. `nullable` admits null whatever stands beside it, so no choice needs making.
    private func null(_ requirements: Requirements, _ merged: MergedSchema) -> SolvedValue? {
        let isAllowed: Bool =
            accepts(.null, requirements.schemas) && !requirements.negatives.contains { accepts(.null, [$0]) }
        return isAllowed ? SolvedValue(.null, requirements: requirements, merged: merged) : nil
    }

    private func lastResort(_ requirements: Requirements, _ merged: MergedSchema, _ target: VariationTarget?)
        -> SolvedValue?
    {
        isLenient && target == nil && nullability(of: merged.parts) != nil ? null(requirements, merged) : nil
    }

    /// The first of `values` that fits, or else a value for the condition that the first of them broke.
    private func pick(
        from values: some Sequence<JSON>, _ merged: MergedSchema, _ requirements: Requirements,
        _ target: VariationTarget?
    ) -> SolvedValue? {
        var firstRefused: (json: JSON, node: Node)?
        for value in values {
            guard !effort.isSpent else { return nil }
            guard let node = node(of: value) else { continue }
            if fits(node, merged), opponent(of: node, merged) == nil {
                return SolvedValue(value, requirements: requirements, merged: merged)
            }
            firstRefused = firstRefused ?? (value, node)
        }
        guard let firstRefused else { return nil }
        fail(.refused(firstRefused.json), merged)
        return first(of: conditionRepairs(for: firstRefused.node, merged), requirements, target)
    }

    /// An object or an array, built and then repaired if it breaks a rule that spans its parts.
    private func container(
        _ type: TypeSet, _ merged: MergedSchema, _ requirements: Requirements, _ target: VariationTarget?
    ) -> SolvedValue? {
        guard let built = build(type, merged, requirements, target) else { return nil }
        guard built.size <= Self.mostValues else { return fail(.tooLarge(values: built.size), merged) }
        guard merged.needsWholeCheck || !merged.negatives.isEmpty else { return built }
        guard effort.charge(built.size * Effort.Cost.value), let node = node(of: built.json) else { return nil }
        let repairs: [MergedSchema]
        if let opponent = opponent(of: node, merged) {
            fail(.matches(opponent), merged)
            repairs = refutations(of: opponent, by: node, merged.with { $0.types = type })
        } else if fits(node, merged) {
            return built
        } else {
            fail(.refused(built.json), merged)
            repairs = conditionRepairs(for: node, merged)
        }
        effort.charge(repairs.count * Effort.Cost.choice)
        if let repaired = first(of: repairs, requirements, target) { return repaired }
        guard requirements.detail > 0 else { return nil }
        var plainer: Requirements = requirements
        plainer.detail = 0
        return container(type, merged, plainer, target)
    }

    /// An object or an array, made from its parts. Inside a value of its own kind it is as small as it can be, which
    /// ends recursion where it can end.
    private func build(
        _ type: TypeSet, _ merged: MergedSchema, _ requirements: Requirements, _ target: VariationTarget?
    ) -> SolvedValue? {
        let identity: [Schema] = merged.identity
        let sameKind: [Ancestor] = identity.isEmpty ? [] : ancestors.filter { $0.identity == identity }
        guard ancestors.count < Self.deepest, target != nil || !sameKind.contains(where: \.isSmallest) else {
            contextualFailures += 1
            return fail(.endless, merged)
        }
        var requirements: Requirements = requirements
        if !sameKind.isEmpty, target == nil { requirements.detail = 0 }
        requirements.isSecret = requirements.isSecret(as: merged)
        requirements.hint = requirements.examples(as: merged).first { TypeSet($0.kind) == type }
        ancestors.append(Ancestor(identity: identity, isSmallest: requirements.detail == 0 && target == nil))
        defer { ancestors.removeLast() }
        return type == .object ? object(merged, requirements, target) : array(merged, requirements, target)
    }

    /// The types to try, the likeliest first.
    private func types(toTry merged: MergedSchema, _ requirements: Requirements, _ target: VariationTarget?)
        -> [TypeSet]
    {
        var allowed: TypeSet = merged.types
        switch (target?.next, target?.goal) {
        case (.item?, _), (nil, .count?): allowed.formIntersection(.array)
        case (_?, _), (nil, .without?), (nil, .bare?): allowed.formIntersection(.object)
        case (nil, .type(let wanted)?): allowed.formIntersection(wanted)
        default: break
        }
        let all: [TypeSet] = [.string, .object, .array, .number, .integer, .boolean, .null].filter {
            allowed.contains($0) && ($0 != .integer || !allowed.contains(.number))
        }
        guard all.count > 1 else { return all }
        // This key is there only to fail another branch. Servers do send null for the fields of other kinds.
        if all.last == .null, !merged.negatives.isEmpty, merged.parts.allSatisfy({ $0.node.count == 0 }) {
            return [.null] + all.dropLast()
        }
        let implied: TypeSet = merged.impliedTypes
        let shown: TypeSet =
            (requirements.hint ?? merged.parts.flatMap(\.examples).first).map { TypeSet(of: $0.cursor) } ?? []
        let likely: [TypeSet] = all.filter { !$0.isDisjoint(with: implied.isEmpty ? shown : implied) && $0 != .null }
        // A string passes a schema that has `properties` and no `type`, but no API sends one there.
        if merged.types == .any, !implied.isEmpty, !isLenient || merged.negatives.isEmpty { return likely }
        return likely + all.filter { !likely.contains($0) }
    }

    func accepts(_ value: JSON, _ schemas: [Schema]) -> Bool {
        guard let node = node(of: value) else { return false }
        return schemas.allSatisfy { accepts(node, $0, direction) }
    }

    /// A value in the form that the validator takes. Nil if it is past the limits of a payload.
    private func node(of value: JSON) -> Node? {
        guard !effort.isSpent, let document = try? value.document() else { return nil }
        effort.charge(Effort.Cost.part + Effort.Cost.byte * document.source.bytes.count)
        return document.root
    }

    /// Whether the validator accepts a value. With no direction, `required` excuses nothing, as inside `not` and `if`.
    func accepts(_ value: Node, _ schema: Schema, _ direction: Direction?) -> Bool {
        guard effort.isRunning else { return (try? validator.accepts(value, schema, direction: direction)) == true }
        guard effort.charge(Effort.Cost.value) else { return false }
        let granted: Int = effort.stepsLeft / Effort.Cost.evaluation
        var steps: Int = granted
        let isValid: Bool = validator.accepts(value, schema, direction: direction, steps: &steps)
        return effort.charge((granted - steps) * Effort.Cost.evaluation) && isValid
    }

    /// Whether a value passes with no warning about its format. A contract lets a relative link pass for a `uri` with
    /// such a warning, but a sample should earn none.
    private func fits(_ value: Node, _ merged: MergedSchema) -> Bool {
        merged.roots.allSatisfy { accepts(value, $0, direction) }
            && (value.kind != .string || isLenient
                || merged.parts.allSatisfy { $0.keywords.format?.accepts(value.cursor.text) != false })
    }

    /// The first schema that a value matches and must not: a negative, or another branch of a `oneOf`.
    private func opponent(of value: Node, _ merged: MergedSchema) -> Schema? {
        merged.negatives.first { accepts(value, $0, nil) } ?? merged.rivals.first { accepts(value, $0, direction) }
    }

    /// Records why no value was found here. Returns nil, so that a caller can give up in one statement.
    @discardableResult
    func fail(_ reason: Obstacle.Reason, _ merged: MergedSchema) -> SolvedValue? {
        obstacle = Obstacle(reason: reason, steps: trail, merged: merged)
        return nil
    }

    /// Random numbers for one value. They depend on the seed and the requirements alone, not on what was solved before.
    func generator(for requirements: Requirements) -> SeededGenerator {
        SeededGenerator(
            state: requirements.name.utf8.reduce(mixHash(seed, UInt64(requirements.variant))) {
                mixHash($0, UInt64($1))
            })
    }

    /// Which of several equally good values to start from: the first, under the default seed.
    func offset(for requirements: Requirements) -> Int {
        guard seed != 0 else { return requirements.variant }
        var generator: SeededGenerator = generator(for: Requirements(schemas: [], name: requirements.name))
        return Int(generator.next() % 997) + requirements.variant
    }
}

extension Array {
    func rotated(by offset: Int) -> [Element] {
        isEmpty ? self : Array(self[(offset % count)...] + self[..<(offset % count)])
    }
}

import StubwrightContract
import StubwrightDocument
import StubwrightSchema

/// Finds values for schemas by building a likely one and, where the validator objects, backtracking.
///
/// Unions are chosen up front. `if`, `not`, dependencies and the rivals in a `oneOf` are looked at only when a
/// candidate breaks one, so that twenty conditions do not make a million cases. It recurses: call it on a deep stack.
final class Solver {
    /// Bounds on the tries for one value, on the tries for one payload, and on nesting.
    private static let localTries: Int = 300
    private static let totalTries: Int = 200_000
    private static let deepest: Int = 120
    /// Equal parts are shared, so a payload too large to write, or even to count, is quickly built.
    private static let mostValues: Int = 5_000_000

    private struct Question: Hashable {
        let order: Order
        let isLenient: Bool
    }

    private struct Ancestor {
        let identity: [Schema]
        let isSmallest: Bool
    }

    let validator: Validator
    let direction: Direction
    let seed: UInt64
    let cipher: (any Cipher)?
    /// Whether to make do with what this tool accepts and the specification's letter does not.
    private(set) var isLenient: Bool = false
    /// Why the last value that could not be found could not.
    var obstacle: Obstacle?
    /// Set when a key could not be read. Leaving the value out would hide that.
    var keyFailure: Finding?
    var trail: [Step] = []
    var layouts: [[Schema]: ObjectLayout] = [:]

    private var answers: [Question: Specimen] = [:]
    private var refusals: [Question: Obstacle?] = [:]
    private var ancestors: [Ancestor] = []
    /// Counts the failures that depend on what encloses a value, which therefore cannot be kept.
    private var passingFailures: Int = 0
    private var triesLeft: Int = 0
    private var localTriesLeft: Int = 0

    init(validator: Validator, direction: Direction, seed: UInt64, cipher: (any Cipher)?) {
        self.validator = validator
        self.direction = direction
        self.seed = seed
        self.cipher = cipher
    }

    /// A value that the validator has accepted whole: by the specification's letter if there is one.
    func find(_ order: Order, aim: Aim? = nil) -> Specimen? {
        defer { isLenient = false }
        for lenient in [false, true] {
            isLenient = lenient
            triesLeft = Self.totalTries
            guard let found = solve(order, aim: aim) else { continue }
            if accepts(found.json, order.schemas) { return found }
            fail(.refused(found.json), found.shape)
        }
        return nil
    }

    func solve(_ order: Order, aim: Aim?) -> Specimen? {
        let question = Question(order: order, isLenient: isLenient)
        if aim == nil {
            if let known = answers[question] { return known }
            if let known = refusals[question] {
                obstacle = known
                return nil
            }
        }
        let saved: (tries: Int, failures: Int) = (localTriesLeft, passingFailures)
        localTriesLeft = Self.localTries
        defer { localTriesLeft = saved.tries }
        let shape: Shape = shape(of: order)
        if order.isSparse, aim == nil, !trail.isEmpty, nullability(of: shape.parts) != nil,
            let null = null(order, shape)
        {
            return null
        }
        let wantsNull: Bool = aim?.wish == .value(.null) && aim?.steps.isEmpty == true
        let found: Specimen? =
            wantsNull ? null(order, shape) : search(shape, order, aim) ?? lastResort(order, shape, aim)
        guard aim == nil else { return found }
        answers[question] = found
        if found == nil, passingFailures == saved.failures { refusals[question] = .some(obstacle) }
        return found
    }

    func solve(_ order: Order, at step: Step, aim: Aim?) -> Specimen? {
        trail.append(step)
        defer { trail.removeLast() }
        return solve(order, aim: aim)
    }

    func search(_ shape: Shape, _ order: Order, _ aim: Aim?) -> Specimen? {
        triesLeft = triesLeft - 1
        localTriesLeft = localTriesLeft - 1
        guard triesLeft >= 0, localTriesLeft >= 0 else {
            if triesLeft < 0 { passingFailures += 1 }
            return obstacle == nil ? fail(.tooManyTries, shape) : nil
        }
        if let defect = shape.parts.lazy.compactMap(\.defect).first { return fail(.unusable(defect), shape) }
        guard !shape.types.isEmpty else { return fail(.noType, shape) }
        if let steered = aim.flatMap({ deciding(shape, towards: $0.branches) }) {
            return search(steered, order, aim)
        }
        guard shape.unions.isEmpty else { return first(of: options(shape, order, aim), order, aim) }
        if let values = givenValues(shape, order, aim) { return pick(from: values, shape, order, aim) }
        for type in types(toTry: shape, order, aim) {
            let isContainer: Bool = type == .object || type == .array
            let found: Specimen? =
                isContainer
                ? container(type, shape, order, aim) : pick(from: scalars(type, shape, order), shape, order, aim)
            if let found { return found }
        }
        return nil
    }

    private func first(of shapes: some Sequence<Shape>, _ order: Order, _ aim: Aim?) -> Specimen? {
        for shape in shapes where localTriesLeft >= 0 {
            if let found = search(shape, order, aim) { return found }
        }
        return nil
    }

    /// `nullable` admits null whatever stands beside it, so no choice needs making.
    private func null(_ order: Order, _ shape: Shape) -> Specimen? {
        let isAllowed: Bool = accepts(.null, order.schemas) && !order.negatives.contains { accepts(.null, [$0]) }
        return isAllowed ? Specimen(.null, order: order, shape: shape) : nil
    }

    private func lastResort(_ order: Order, _ shape: Shape, _ aim: Aim?) -> Specimen? {
        isLenient && aim == nil && nullability(of: shape.parts) != nil ? null(order, shape) : nil
    }

    private func pick(from values: some Sequence<JSON>, _ shape: Shape, _ order: Order, _ aim: Aim?) -> Specimen? {
        var witness: (json: JSON, node: Node)?
        for value in values {
            guard let node = try? value.document().root else { continue }
            if fits(node, shape), opponent(of: node, shape) == nil {
                return Specimen(value, order: order, shape: shape)
            }
            witness = witness ?? (value, node)
        }
        guard let witness else { return nil }
        fail(.refused(witness.json), shape)
        return first(of: conditionRepairs(for: witness.node, shape), order, aim)
    }

    private func container(_ type: TypeSet, _ shape: Shape, _ order: Order, _ aim: Aim?) -> Specimen? {
        guard let built = build(type, shape, order, aim) else { return nil }
        guard built.size <= Self.mostValues else { return fail(.tooLarge(values: built.size), shape) }
        guard shape.needsJudging || !shape.negatives.isEmpty else { return built }
        guard let node = try? built.json.document().root else { return nil }
        let repairs: [Shape]
        if let opponent = opponent(of: node, shape) {
            fail(.matches(opponent), shape)
            repairs = refutations(of: opponent, by: node, shape.with { $0.types = type })
        } else if fits(node, shape) {
            return built
        } else {
            fail(.refused(built.json), shape)
            repairs = conditionRepairs(for: node, shape)
        }
        if let repaired = first(of: repairs, order, aim) { return repaired }
        guard order.detail > 0 else { return nil }
        var plainer: Order = order
        plainer.detail = 0
        return container(type, shape, plainer, aim)
    }

    /// Inside a value of its own kind, a value is as small as it can be, which ends recursion where it can end.
    private func build(_ type: TypeSet, _ shape: Shape, _ order: Order, _ aim: Aim?) -> Specimen? {
        let identity: [Schema] = shape.identity
        let kin: [Ancestor] = identity.isEmpty ? [] : ancestors.filter { $0.identity == identity }
        guard ancestors.count < Self.deepest, aim != nil || !kin.contains(where: \.isSmallest) else {
            passingFailures += 1
            return fail(.endless, shape)
        }
        var order: Order = order
        if !kin.isEmpty, aim == nil { order.detail = 0 }
        order.isSecret = order.isSecret(as: shape)
        order.hint = order.examples(as: shape).first { TypeSet($0.kind) == type }
        ancestors.append(Ancestor(identity: identity, isSmallest: order.detail == 0 && aim == nil))
        defer { ancestors.removeLast() }
        return type == .object ? object(shape, order, aim) : array(shape, order, aim)
    }

    private func types(toTry shape: Shape, _ order: Order, _ aim: Aim?) -> [TypeSet] {
        var allowed: TypeSet = shape.types
        switch (aim?.next, aim?.wish) {
        case (.item?, _), (nil, .count?): allowed.formIntersection(.array)
        case (_?, _), (nil, .without?), (nil, .bare?): allowed.formIntersection(.object)
        case (nil, .type(let wanted)?): allowed.formIntersection(wanted)
        default: break
        }
        let all: [TypeSet] = [.string, .object, .array, .number, .integer, .boolean, .null].filter {
            allowed.contains($0) && ($0 != .integer || !allowed.contains(.number))
        }
        guard all.count > 1 else { return all }
        let implied: TypeSet = shape.impliedTypes
        let shown: TypeSet = (order.hint ?? shape.parts.flatMap(\.examples).first).map { TypeSet(of: $0.cursor) } ?? []
        let likely: [TypeSet] = all.filter { !$0.isDisjoint(with: implied.isEmpty ? shown : implied) && $0 != .null }
        // A string passes a schema that has `properties` and no `type`, but no API sends one there.
        if shape.types == .any, !implied.isEmpty, !isLenient || shape.negatives.isEmpty { return likely }
        return likely + all.filter { !likely.contains($0) }
    }

    func accepts(_ value: JSON, _ schemas: [Schema]) -> Bool {
        guard let node = try? value.document().root else { return false }
        return schemas.allSatisfy { accepts(node, $0, direction) }
    }

    /// With no direction, `required` excuses nothing, as inside `not` and `if`.
    func accepts(_ value: Node, _ schema: Schema, _ direction: Direction?) -> Bool {
        (try? validator.accepts(value, schema, direction: direction)) == true
    }

    /// A contract lets a relative link pass for a `uri`, with a warning. A sample should earn none.
    private func fits(_ value: Node, _ shape: Shape) -> Bool {
        shape.roots.allSatisfy { accepts(value, $0, direction) }
            && (value.kind != .string || isLenient
                || shape.parts.allSatisfy { $0.keywords.format?.accepts(value.cursor.text) != false })
    }

    private func opponent(of value: Node, _ shape: Shape) -> Schema? {
        shape.negatives.first { accepts(value, $0, nil) } ?? shape.rivals.first { accepts(value, $0, direction) }
    }

    /// Always nil.
    @discardableResult
    func fail(_ reason: Obstacle.Reason, _ shape: Shape) -> Specimen? {
        obstacle = Obstacle(reason: reason, steps: trail, shape: shape)
        return nil
    }

    /// The values of `generator` depend on the seed and the order alone, not on what was solved before.
    func generator(for order: Order) -> SeededGenerator {
        SeededGenerator(state: order.name.utf8.reduce(mixHash(seed, UInt64(order.variant))) { mixHash($0, UInt64($1)) })
    }

    /// Which of several equally good values to start from: the first, under the default seed.
    func offset(for order: Order) -> Int {
        guard seed != 0 else { return order.variant }
        var generator: SeededGenerator = generator(for: Order(schemas: [], name: order.name))
        return Int(generator.next() % 997) + order.variant
    }
}

extension Array {
    func rotated(by offset: Int) -> [Element] {
        isEmpty ? self : Array(self[(offset % count)...] + self[..<(offset % count)])
    }
}

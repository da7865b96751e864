import StubwrightDocument

/// Which way a body travels, which decides what `readOnly` and `writeOnly` mean.
package enum Direction: Sendable {
    case request, response
}

/// Judges the values that `x-encrypted` describes.
package protocol EncryptionJudge: Sendable {
    /// The schema of what a declaration encrypts, if it has one. Throws if the declaration is faulty.
    func plaintextSchema(of declaration: Node) throws(Finding) -> Node?

    /// What is wrong with an encrypted value. An error among these fails the schema that holds the declaration.
    func findings(
        for value: Node, declaration: Node, validatePlaintext: (_ value: Node, _ schema: Node) -> [Finding]
    ) -> [Finding]
}

package struct ValidationOptions: Sendable {
    package var assertsFormats: Bool
    /// Lets the validator skip the work for a rule that is off. Applying severities is left to the caller.
    package var rules: RuleSettings
    package var encryption: (any EncryptionJudge)?
    /// Whether the caller shows only the first few findings of each cause, so that a `RepeatCounter` may take the rest.
    package var countsRepeats: Bool = false

    package init(
        assertsFormats: Bool = true, rules: RuleSettings = RuleSettings(), encryption: (any EncryptionJudge)? = nil
    ) {
        self.assertsFormats = assertsFormats
        self.rules = rules
        self.encryption = encryption
    }
}

/// Checks values against the schemas of one registry. It compiles as it goes and takes no locks, so each thread needs
/// its own; making one is cheap.
package final class Validator {
    /// Evaluation starts on the caller's stack, and moves to a deep one if it needs more levels than this.
    private static let shortTrail: Int = 40
    static let deepTrail: Int = 8192

    package let registry: Registry
    package var options: ValidationOptions
    /// The JSON that a string holds, or why it is none. `contentSchema` applies only where this gives an answer.
    package var readContent: ((_ string: Node) -> Result<Node, Finding>?)?
    let compiler: Compiler
    var outlines: [[Schema]: SchemaOutline] = [:]
    var discriminators: [Schema: Discriminator] = [:]
    var sharedBases: [Schema: Schema?] = [:]
    var secretNames: [Schema: Set<[UInt8]>] = [:]
    /// What `mayHoldSecrets` has worked out.
    var secretHolders: [Schema: Bool] = [:]
    /// By the address of a union's branches.
    var branchIndexes: [UnsafePointer<Schema>?: BranchIndex] = [:]
    var knownNames: [[Schema]: KnownNames] = [:]
    var listings: [[Fault.Allowed]: Listing] = [:]
    var owners: [Schema: String] = [:]
    /// The items of each `enum`, by their `valueHash`.
    private var enumerations: [Cursor: [UInt64: [Cursor]]] = [:]
    private var exclusions: [Exclusion: Bool] = [:]

    private struct Exclusion: Hashable {
        let name: Cursor
        let schema: Schema
        let direction: Direction
    }

    package init(registry: Registry, options: ValidationOptions = ValidationOptions()) {
        self.registry = registry
        self.options = options
        compiler = Compiler(registry: registry)
    }

    package func schema(at node: Node) -> Schema { compiler.schema(at: node) }

    /// The verdict alone. Throws where there is none, because a schema is unusable or a limit was reached.
    package func accepts(_ value: Node, _ schema: Schema, direction: Direction? = nil) throws(Finding) -> Bool {
        let outcome: Outcome = run(schema, value, direction, .verdict)
        if let refusal = outcome.refusal { throw refusal }
        return outcome.isValid
    }

    /// Whether a value is found to fit within `steps`, from which those taken are subtracted. It lets a search that
    /// asks many times bound its whole work. No value fits a schema that cannot be used.
    package func accepts(_ value: Node, _ schema: Schema, direction: Direction?, steps: inout Int) -> Bool {
        guard steps >= 0 else { return false }
        // A sample that took more would be slow to check wherever it is used.
        let granted: Int = min(steps, 5_000_000 + 40 * value.cursor.span)
        let outcome: Outcome = run(schema, value, direction, .verdict, steps: granted)
        steps -= outcome.stepsTaken
        return outcome.isValid
    }

    /// Whether a value fits the schema at `node`. Any value fits where there is no schema, and none fits a broken one.
    package func accepts(_ value: Node, under node: Node?, direction: Direction) -> Bool {
        node.map { (try? accepts(value, schema(at: $0), direction: direction)) == true } ?? true
    }

    /// Errors and warnings about `value`, in source order. `subject` is what messages call the value itself.
    /// With a `counter`, findings that repeat earlier ones are left to it.
    package func validate(
        _ value: Node, against schemaNode: Node, direction: Direction? = nil, subject: String = "the body",
        countedBy counter: RepeatCounter? = nil
    ) -> [Finding] {
        let schema: Schema = schema(at: schemaNode)
        let verdict: Outcome = run(schema, value, direction, .verdict)
        if verdict.refusal == nil, verdict.isValid, !verdict.mayHaveRemarks { return [] }
        var outcome: Outcome =
            verdict.refusal == nil ? run(schema, value, direction, .explanation(branches: 3)) : verdict
        if verdict.refusal == nil, outcome.refusal?.rule == .limit {
            outcome = run(schema, value, direction, .explanation(branches: 1))
        }
        if let refusal = outcome.refusal { return [refusal] }
        return Explainer(outcome, by: self, root: value, schema: schema, direction: direction, subject: subject)
            .findings(countedBy: counter)
    }

    /// The items of an `enum` that may be the same as `value`.
    @inline(never)
    func items(of list: Cursor, hashingLike value: Cursor) -> [Cursor] {
        enumerations.cached(list) { Dictionary(grouping: list.items, by: \.valueHash) }[value.valueHash] ?? []
    }

    func excludes(_ name: Cursor, of schema: Schema, from direction: Direction) -> Bool {
        let key = Exclusion(name: name, schema: schema, direction: direction)
        if let known = exclusions[key] { return known }
        let isExcluded: Bool = schema.alwaysHolds { object in
            object.property(named: name.text)?.schema?.alwaysHolds { $0.isExcluded(from: direction) } ?? false
        }
        exclusions[key] = isExcluded
        return isExcluded
    }

    enum Goal {
        case verdict
        case explanation(branches: Int)
    }

    struct Outcome {
        var isValid: Bool = false
        var mayHaveRemarks: Bool = false
        var faults: [Fault] = []
        var remarks: [Remark] = []
        var refusal: Finding?
        var stepsTaken: Int = 0
    }

    func run(_ schema: Schema, _ value: Node, _ direction: Direction?, _ goal: Goal, steps: Int? = nil) -> Outcome {
        let steps: Int = steps ?? Self.steps(for: value)
        if value.document.depth <= Self.shortTrail,
            let outcome = run(schema, value, direction, goal, steps: steps, levels: Self.shortTrail)
        {
            return outcome
        }
        return DeepStack.run { run(schema, value, direction, goal, steps: steps, levels: Self.deepTrail) ?? Outcome() }
    }

    /// Evaluates a value, going at most `levels` deep. Nil if that many are too few.
    private func run(_ schema: Schema, _ value: Node, _ direction: Direction?, _ goal: Goal, steps: Int, levels: Int)
        -> Outcome?
    {
        let trail: UnsafeMutableBufferPointer<Evaluation.Step> = .allocate(capacity: levels)
        defer { trail.deallocate() }
        var evaluation = Evaluation(
            validator: self, document: value.document, direction: direction, assertsFormats: options.assertsFormats,
            flagsAllUndeclared: options.rules.isOn(.undeclaredProperty), trail: trail, steps: steps,
            mostRecords: 200_000 + 8 * value.cursor.span)
        if case .explanation(let branches) = goal {
            evaluation.records = true
            evaluation.branchesExplained = branches
        }
        let isValid: Bool = evaluation.evaluate(schema, value.cursor, nil)
        let last = Evaluation.Step(schema: schema, value: value.cursor)
        switch evaluation.halt ?? (evaluation.steps < 0 ? .outOfSteps(last) : nil) {
        case .needsDeepStack: return nil
        case .unusable(let finding): return Outcome(refusal: finding)
        case .outOfSteps(let step):
            let note = Note("nested unions around here multiply the work", at: step.schema.node.keyLocation)
            return Outcome(
                refusal: Finding(.limit, "this takes more steps than can be checked", at: value, notes: [note]),
                stepsTaken: steps - evaluation.steps)
        case nil:
            return Outcome(
                isValid: isValid, mayHaveRemarks: evaluation.mayHaveRemarks, faults: evaluation.faults,
                remarks: evaluation.remarks, stepsTaken: steps - evaluation.steps)
        }
    }

    /// The steps allowed for one value. They are in proportion to the payload, so that honest input of any size fits
    /// and only runaway work is refused.
    private static func steps(for value: Node) -> Int {
        let span = Int64(value.cursor.span)
        let steps: Int64 =
            5_000_000 + min(1000 * span, 100_000_000 + 40 * span) + 2 * Int64(value.document.source.bytes.count)
        return Int(clamping: steps)
    }
}

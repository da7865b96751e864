import StubwrightDocument

/// One payload against one schema. The same code gives the quick yes or no and, when `records` is set, the faults and
/// remarks behind it, so the two cannot disagree.
struct Evaluation {
    /// A schema being applied to a value. The trail of these is the dynamic scope, and shows circular references.
    struct Step: Hashable {
        let schema: Schema
        let value: Cursor
    }

    enum Halt {
        case needsDeepStack
        case outOfSteps(Step)
        case unusable(Finding)
    }

    /// Which members or items of a value some keyword has evaluated, for `unevaluated…`.
    typealias EvaluatedMarks = UnsafeMutablePointer<Bool>

    let validator: Validator
    let document: Document
    let direction: Direction?
    let assertsFormats: Bool
    let flagsAllUndeclared: Bool
    let trail: UnsafeMutableBufferPointer<Step>
    var depth: Int = 0
    /// Negative once halted, which makes every loop wind down.
    var steps: Int
    /// Shared by all the matches that are not quickly settled.
    var patternSteps: Int = 100_000_000
    /// How many faults and remarks may be held at once. Schemas that multiply would fill the memory first.
    let mostRecords: Int
    var halt: Halt?

    var records: Bool = false
    /// Inside a branch that may well fail, where it pays to look at scalars first.
    var isTentative: Bool = false
    /// Passes nested containers unseen: a quick way to rank the branches of a failed union.
    var isShallow: Bool = false
    /// Inside `not` or `if`, where `required` asks a question and so excuses no property.
    var excusesNothing: Bool = false
    /// How many equally close branches are explained in full before one is chosen.
    var branchesExplained: Int = 3
    var hasExcusedProperty: Bool = false
    /// Whether a recording pass could turn up a remark.
    var mayHaveRemarks: Bool = false
    var faults: [Fault] = []
    var remarks: [Remark] = []
    var encryptionFindings: [[Cursor]: [Finding]] = [:]

    /// Whether to carry on after a fault.
    @inline(__always)
    var continuesAfterFault: Bool { records && steps >= 0 }

    /// Evaluates a member or an item.
    @inline(__always)
    mutating func check(_ schema: Schema, child value: Cursor) -> Bool {
        schema.storage.pointee.uncheckedKinds.holds(value.kind) || (isShallow && value.isContainer)
            || evaluate(schema, value, nil)
    }

    mutating func evaluate(_ given: Schema, _ value: Cursor, _ marks: EvaluatedMarks?) -> Bool {
        let schema: Schema = given.compiled.pointee.alias ?? given
        let keywords: UnsafePointer<Keywords> = schema.compiled
        steps &-= 1
        guard steps >= 0, depth < trail.count else { return giveUp(at: Step(schema: schema, value: value)) }
        trail[depth] = Step(schema: schema, value: value)
        depth &+= 1
        defer { depth &-= 1 }
        return keywords.pointee.work.contains(.rare)
            ? applyRare(schema, value, marks) : apply(schema, keywords, value, marks)
    }

    @inline(__always)
    private mutating func apply(
        _ schema: Schema, _ keywords: UnsafePointer<Keywords>, _ value: Cursor, _ marks: EvaluatedMarks?
    ) -> Bool {
        guard keywords.pointee.types.admits(value) else { return reject(.type(keywords.pointee.types), schema, value) }
        var isValid = true
        if keywords.pointee.work.contains(.values), !checkValue(schema, keywords, value) {
            // A value that is not among those allowed has one fault, whatever else it breaks.
            return false
        }
        if keywords.pointee.constrainedKinds.holds(value.kind) {
            switch value.kind {
            case .string: isValid = checkString(schema, keywords, value)
            case .number: isValid = checkNumber(schema, keywords, value)
            case .array: isValid = checkArray(schema, keywords, value, marks)
            case .object: isValid = checkObject(schema, keywords, value, marks)
            case .null, .boolean: break
            }
        }
        guard keywords.pointee.work.contains(.applicators), isValid || continuesAfterFault else { return isValid }
        return checkApplicators(schema, keywords, value, marks) && isValid
    }

    @inline(never)
    private mutating func applyRare(_ schema: Schema, _ value: Cursor, _ marks: EvaluatedMarks?) -> Bool {
        let keywords: UnsafePointer<Keywords> = schema.compiled
        if keywords.pointee.defect != nil, let defect = schema.defect { return stop(.unusable(defect)) }
        if keywords.pointee.isNever { return reject(.never, schema, value) }
        if keywords.pointee.isExcluded(from: direction) { remark(.wrongDirection, schema, value) }
        if keywords.pointee.isNullable, value.kind == .null { return true }
        if keywords.pointee.isBase { noteSubtype(of: schema, value) }
        let firstFault: Int = faults.count
        let rest: Schema? =
            value.kind == .object
            ? keywords.pointee.unevaluatedProperties : value.kind == .array ? keywords.pointee.unevaluatedItems : nil
        let ownMarks: EvaluatedMarks? = rest == nil ? nil : Self.allocateMarks(for: value)
        defer { ownMarks?.deallocate() }
        var isValid: Bool = apply(schema, keywords, value, ownMarks ?? marks)
        if let rest, let ownMarks {
            isValid = isValid && checkUnevaluated(rest, of: schema, value, ownMarks)
            marks?.update(repeating: true, count: value.count)
        }
        if !isValid, keywords.pointee.message != nil {
            for index in firstFault..<faults.count where faults[index].wording == nil {
                faults[index].wording = Step(schema: schema, value: value)
            }
        }
        return isValid
    }

    private mutating func checkUnevaluated(_ rest: Schema, of schema: Schema, _ value: Cursor, _ marks: EvaluatedMarks)
        -> Bool
    {
        var isValid = true
        let isObject: Bool = value.kind == .object
        if isObject, records { remark(.describesObject, schema, value) }
        for (index, child) in (isObject ? value.keys : value.items).enumerated() where !marks[index] {
            let passes: Bool = isObject ? checkExtra(child, by: rest, of: value) : checkExtra(item: child, by: rest)
            isValid = isValid && passes
            guard isValid || continuesAfterFault else { break }
        }
        return isValid
    }

    static func allocateMarks(for value: Cursor) -> EvaluatedMarks {
        let marks: EvaluatedMarks = .allocate(capacity: value.count)
        marks.initialize(repeating: false, count: value.count)
        return marks
    }

    /// Records a fault, if faults are wanted. Returns false, so that a caller can fail in one statement.
    @inline(__always)
    mutating func reject(_ kind: @autoclosure () -> Fault.Kind, _ schema: Schema, _ value: Cursor) -> Bool {
        if records { record(Fault(kind: kind(), schema: schema, value: value)) }
        return false
    }

    @inline(never)
    mutating func record(_ fault: Fault) {
        steps = faults.count < mostRecords ? steps - 4 : -1
        faults.append(fault)
    }

    mutating func remark(_ kind: Remark.Kind, _ schema: Schema, _ value: Cursor) {
        mayHaveRemarks = true
        guard records else { return }
        if remarks.count >= mostRecords { steps = -1 }
        remarks.append(Remark(kind: kind, schema: schema, value: value))
    }

    /// Ends the evaluation with no verdict, and returns false. The first reason stands.
    @inline(never)
    mutating func stop(_ reason: Halt) -> Bool {
        halt = halt ?? reason
        steps = -1
        return false
    }

    @inline(never)
    mutating func giveUp(at step: Step) -> Bool {
        guard halt == nil else { return false }
        guard steps >= 0 else { return stop(.outOfSteps(step)) }
        guard trail.count == Validator.deepTrail else { return stop(.needsDeepStack) }
        guard trail.contains(step) else {
            let message = "schemas apply more than \(trail.count) deep here, which is more than can be checked"
            return stop(.unusable(Finding(.limit, message, at: document.node(step.value))))
        }
        let cycle: [Node] = trail.suffix(trail.count / 2).filter { $0.value == step.value }.map(\.schema.node)
        let first: Node = cycle.min { ($0.location.path, $0.index) < ($1.location.path, $1.index) } ?? step.schema.node
        return stop(.unusable(.circular(first)))
    }
}

extension Keywords {
    @inline(__always)
    package func isExcluded(from direction: Direction?) -> Bool {
        direction == .request ? isReadOnly : direction == .response && isWriteOnly
    }
}

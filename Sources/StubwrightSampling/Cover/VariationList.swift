import StubwrightDocument
import StubwrightSchema

/// What can vary at each place of a body's schema, nearest places first.
///
/// Each schema is gone into once, so the list grows with the contract and not with the number of paths through it. One
/// that is used in several places is gone into again, since each place may have a model of its own, but only while the
/// list is short, and never inside itself.
struct VariationList {
    /// How much of a schema to list.
    struct Scope {
        var limit: Int
        var repeatsWhileBelow: Int = 600
        var exempt: [String] = []
        /// The keys that matter in the object at some steps, folded. Nil where they all may.
        var keysRead: ([Step]) -> Set<[UInt8]>? = { _ in nil }
        /// The keys to prefer to invented ones, for the map at some steps.
        var shownKeys: ([Step]) -> [String] = { _ in [] }
        /// Whether a string whose example is a word gets a variation with another.
        var variesWords: Bool = true
    }

    /// A variation, and where in the payload it is.
    struct Item {
        /// The way to the value that the variation's goal is about.
        let steps: [Step]
        let variation: Variation

        var path: ValuePath {
            guard case .without(let name) = variation.goal else { return ValuePath(steps) }
            return ValuePath(steps + [.property(name)])
        }
    }

    private struct Place {
        let steps: [Step]
        let requirements: Requirements
        let merged: MergedSchema
        /// The parts that no enclosing place speaks for: all of them, or those that a branch adds.
        let parts: [Schema]
        let enclosing: Set<Schema>
    }

    private let solver: Solver
    private let scope: Scope
    private var places: [Place] = []
    private var repeats: [Place] = []
    private var visited: Set<Schema> = []
    /// Listed last, so that they take no other variation's room.
    private var words: [Item] = []
    private(set) var items: [Item] = []
    private(set) var openSets: [OpenSet] = []
    /// The exemptions that name a place.
    private(set) var usedExemptions: Set<String> = []
    private(set) var isCut: Bool = false
    /// Each member, item and branch that was come to, outer ones first, with the requirements for it alone.
    private(set) var parts: [(steps: [Step], requirements: Requirements)] = []

    init(_ requirements: Requirements, solver: Solver, scope: Scope) {
        self.solver = solver
        self.scope = scope
        enqueue(requirements, steps: [], enclosing: [])
        var next = 0
        var nextRepeat = 0
        while items.count <= scope.limit {
            if next < places.count {
                next += 1
                consider(places[next - 1])
            } else if nextRepeat < min(repeats.count, scope.repeatsWhileBelow), items.count < scope.repeatsWhileBelow {
                nextRepeat += 1
                visit(repeats[nextRepeat - 1])
            } else {
                break
            }
        }
        items += words
        isCut = items.count > scope.limit
        items = Array(items.prefix(scope.limit))
    }

    private mutating func isExempt(_ steps: [Step]) -> Bool {
        guard !scope.exempt.isEmpty else { return false }
        let matching: [String] = scope.exempt.filter(ValuePath(steps).isWithin)
        usedExemptions.formUnion(matching)
        return !matching.isEmpty
    }

    private mutating func enqueue(_ requirements: Requirements, steps: [Step], enclosing: Set<Schema>) {
        guard !isExempt(steps) else { return }
        let merged: MergedSchema = solver.mergedSchema(of: requirements)
        if !steps.isEmpty { parts.append((steps, requirements)) }
        places.append(
            Place(steps: steps, requirements: requirements, merged: merged, parts: merged.parts, enclosing: enclosing))
    }

    /// The schemas that lead further.
    private func structure(of place: Place) -> [Schema] {
        place.parts.filter { part in
            let keywords: Keywords = part.keywords
            return keywords.describesObject || keywords.describesArray || keywords.oneOf != nil || keywords.anyOf != nil
                || (part.listedCount ?? 0) > 1
        }
    }

    private mutating func consider(_ place: Place) {
        let structure: [Schema] = structure(of: place)
        guard !structure.isEmpty, structure.allSatisfy(visited.contains) else { return visit(place) }
        // Whether it may be null is said where a schema is used, so that is never a repeat.
        if let source = solver.nullability(of: place.parts) {
            add(Variation(goal: .value(.null), claim: "be null", source: source), at: place.steps)
        }
        if !structure.allSatisfy(place.enclosing.contains) { repeats.append(place) }
    }

    private mutating func add(_ variation: Variation, at steps: [Step]) {
        items.append(Item(steps: steps, variation: variation))
    }

    private mutating func visit(_ place: Place) {
        let structure: [Schema] = structure(of: place)
        visited.formUnion(structure)
        let enclosing: Set<Schema> = place.enclosing.union(structure)
        for variation in solver.variations(of: place.parts, in: place.merged, place.requirements) {
            add(variation, at: place.steps)
        }
        if place.requirements.tag == nil { addOpenSets(at: place) }
        guard place.merged.listedCount == nil, place.requirements.tag == nil, !place.merged.isEncrypted else { return }
        if place.merged.types.contains(.object) { visitMembers(of: place, enclosing) }
        if place.merged.types.contains(.array) { visitItems(of: place, enclosing) }
        visitBranches(of: place, enclosing)
    }

    private mutating func addOpenSets(at place: Place) {
        guard let source = place.merged.parts.first?.node else { return }
        let kinds: [OpenSet.Kind] = place.merged.openSets
        openSets += kinds.filter { $0 != .keys }.map { OpenSet(steps: place.steps, kind: $0, source: source) }
        if kinds.contains(.keys), solver.layout(of: place.merged.parts).names.isEmpty || place.merged.describesEntries,
            !isExempt(place.steps + [.entry("")])
        {
            openSets.append(OpenSet(steps: place.steps, kind: .keys, source: source))
        }
        if scope.variesWords, kinds.contains(.strings), let variation = solver.unshownWord(for: place.merged) {
            words.append(Item(steps: place.steps, variation: variation))
        }
    }

    private mutating func visitMembers(of place: Place, _ enclosing: Set<Schema>) {
        let layout: ObjectLayout = solver.layout(of: place.merged.parts)
        let names: [String] = solver.layout(of: place.parts).names.filter { !layout.excluded.contains($0) }
        // Until a branch is chosen, what a model reads may depend on it.
        let read: Set<[UInt8]>? = names.isEmpty || !place.merged.unions.isEmpty ? nil : scope.keysRead(place.steps)
        for name in names where read?.contains(Spelling.fold(name)) != false {
            let steps: [Step] = place.steps + [.property(name)]
            guard !isExempt(steps) else { continue }
            if !layout.required.contains(name), let key = layout.keys[name] {
                add(Variation(goal: .without(name), claim: "be absent", source: key), at: place.steps)
            }
            enqueue(
                solver.requirements(for: .property(name), in: place.merged, place.requirements, layout: layout),
                steps: steps,
                enclosing: enclosing)
        }
        var unhinted: Requirements = place.requirements
        unhinted.hint = nil
        for invented in solver.entries(of: place.merged.with { $0.parts = place.parts }, unhinted) {
            let schemas: [Schema] = place.merged.parts.schemas(ofProperty: invented)
            let key: String =
                scope.shownKeys(place.steps).last { place.merged.parts.schemas(ofProperty: $0) == schemas } ?? invented
            let requirements: Requirements = solver.requirements(for: .entry(key), in: place.merged, unhinted)
            enqueue(requirements, steps: place.steps + [.entry(key)], enclosing: enclosing)
        }
    }

    private mutating func visitItems(of place: Place, _ enclosing: Set<Schema>) {
        for index in 0...place.parts.prefixCount where !place.parts.schemas(ofItem: index).isEmpty {
            let requirements = Requirements(
                schemas: place.merged.parts.schemas(ofItem: index), name: place.requirements.name)
            enqueue(requirements, steps: place.steps + [.item(index)], enclosing: enclosing)
        }
    }

    private mutating func visitBranches(of place: Place, _ enclosing: Set<Schema>) {
        func follow(_ branch: Schema, to merged: MergedSchema, claim: String, source: Node) {
            let steps: [Step] = place.steps + [.branch(branch)]
            add(Variation(goal: .present, claim: claim, source: source), at: steps)
            parts.append((steps, Requirements(schemas: [branch])))
            let added = Array(merged.parts.dropFirst(place.merged.parts.count))
            places.append(
                Place(
                    steps: steps, requirements: place.requirements, merged: merged, parts: added, enclosing: enclosing))
        }
        for (index, union) in place.merged.unions.enumerated() where place.parts.contains(union.owner) {
            for branch in union.branches where items.count <= scope.limit {
                let merged: MergedSchema = solver.choosing(branch, ofUnionAt: index, in: place.merged)
                follow(
                    branch, to: merged, claim: "be \(solver.phrase(for: branch, of: union.owner))", source: branch.node)
                if let discriminator = solver.validator.discriminator(of: union.owner) {
                    addTags(of: branch, by: discriminator, at: place.steps + [.branch(branch)])
                }
            }
        }
        for part in place.parts where part.keywords.condition != nil {
            for case (let consequence?, let holds) in [(part.keywords.then, true), (part.keywords.otherwise, false)] {
                let rule: String = part.keywords.message.map { " (\($0.text.string))" } ?? ""
                follow(
                    consequence, to: solver.deciding(part, holds, in: place.merged),
                    claim: "take the \(holds ? "\"then\"" : "\"else\"") of a condition\(rule)", source: consequence.node
                )
            }
        }
    }

    /// Adds the other ways to name a branch: its further tags and, for the default, no tag at all.
    private mutating func addTags(of branch: Schema, by discriminator: Discriminator, at steps: [Step]) {
        let property: String = discriminator.propertyName
        let byDefault: Node? = branch == discriminator.defaultSchema ? discriminator.node["defaultMapping"] : nil
        for tag in solver.tags(of: branch, by: discriminator).dropFirst() {
            let source: Node = discriminator.node["mapping"]?[tag] ?? byDefault ?? branch.node
            add(
                Variation(goal: .value(.string(tag)), claim: "be \(tag.quoted)", source: source),
                at: steps + [.property(property)])
        }
        if let byDefault { add(Variation(goal: .without(property), claim: "be absent", source: byDefault), at: steps) }
    }
}

extension Solver {
    /// What to call a branch, after "may be".
    func phrase(for branch: Schema, of owner: Schema) -> String {
        let types: TypeSet = validator.outline(of: [branch]).types
        if let only = mergedSchema(of: Requirements(schemas: [branch])).listedValues, only.count == 1 {
            return only[0].brief
        }
        let name: String? = branch.name ?? (branch.node.itemIndex == nil ? branch.node.key?.string : nil)
        var tag = ""
        if let discriminator = validator.discriminator(of: owner), let first = tags(of: branch, by: discriminator).first
        {
            tag = " (\(discriminator.propertyName) \(first.quoted))"
        }
        let position = "branch \((branch.node.itemIndex ?? 0) + 1) of its union"
        guard let name else { return types == .any || types == .object ? position + tag : types.phrase }
        return ("AEIOU".contains(name.uppercased().first ?? " ") ? "an " : "a ") + name.printable + tag
    }
}

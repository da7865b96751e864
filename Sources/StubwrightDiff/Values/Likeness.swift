import StubwrightDocument
import StubwrightSchema

/// Tells which schemas say the same in the same structure, whatever their order, prose and names. This is how unchanged
/// parts are skipped. Each pair is looked at once, so the cost is linear however the schemas refer to each other.
final class Likeness {
    private struct Pair: Hashable {
        let left: Schema
        let right: Schema
    }

    private struct PrintKey: Hashable {
        let schema: Schema
        let depth: Int
    }

    private let validator: Validator
    private let sharesDialect: Bool
    private var numbers: [Pair: Int] = [:]
    private var differs: [Bool] = []
    private var dependents: [[Int]] = []
    private var fingerprints: [PrintKey: Int] = [:]
    private var wideFacts: [Schema: SchemaFacts] = [:]
    /// References to files that cannot be read. What those files hold may have changed.
    private(set) var unreadable: [Finding] = []

    init(_ old: Validator, _ new: Validator) {
        validator = old
        sharesDialect = old.registry.dialect == new.registry.dialect
    }

    func areSame(_ left: [Schema], _ right: [Schema]) -> Bool {
        guard left.count == right.count else { return false }
        return zip(left, right).allSatisfy { own, other in
            areSame(own, other) || (right.contains { areSame(own, $0) } && left.contains { areSame($0, other) })
        }
    }

    func areSame(_ left: Schema?, _ right: Schema?) -> Bool {
        guard let left, let right else { return left == right }
        var pending: [(pair: Pair, number: Int)] = []
        let asked: Int = number(of: left, right, pending: &pending)
        while let (pair, own) = pending.popLast() {
            guard let children = children(of: pair) else {
                markDifferent(own)
                continue
            }
            for (left, right) in children {
                let child: Int = number(of: left, right, pending: &pending)
                dependents[child].append(own)
                if differs[child] { markDifferent(own) }
            }
        }
        return !differs[asked]
    }

    private func number(of left: Schema, _ right: Schema, pending: inout [(pair: Pair, number: Int)]) -> Int {
        let pair = Pair(left: left, right: right)
        if let known = numbers[pair] { return known }
        numbers[pair] = differs.count
        pending.append((pair, differs.count))
        differs.append(false)
        dependents.append([])
        return differs.count - 1
    }

    private func markDifferent(_ number: Int) {
        var pending: [Int] = [number]
        while let next = pending.popLast() {
            guard !differs[next] else { continue }
            differs[next] = true
            pending += dependents[next]
        }
    }

    /// The pairs that must be the same for this one to be. Nil if it differs in its own keywords.
    private func children(of pair: Pair) -> [(Schema, Schema)]? {
        guard pair.left != pair.right, !isSameText(pair.left.node.cursor, pair.right.node.cursor) else { return [] }
        if pair.left.keywords.alias != nil || pair.right.keywords.alias != nil {
            let targets = Pair(left: pair.left.target, right: pair.right.target)
            if targets.left.keywords.alias == nil, targets.right.keywords.alias == nil {
                return [(targets.left, targets.right)]
            }
        }
        if let defect = pair.left.defect ?? pair.right.defect {
            if defect.rule == .unresolvedReference, pair.left.node["$ref"]?.string?.hasPrefix("#") != true {
                unreadable.append(defect)
            }
            let areBothBroken: Bool = pair.left.defect != nil && pair.right.defect != nil
            return areBothBroken && pair.left.node.isSameValue(as: pair.right.node) ? [] : nil
        }
        let (left, right): (SchemaFacts, SchemaFacts) = (facts(of: pair.left), facts(of: pair.right))
        guard left.own == right.own else { return nil }
        return Array(zip(left.children, right.children)) + zip(left.sets, right.sets).flatMap(paired)
    }

    /// For a schema that refers to no other, which needs no compiling then.
    private func isSameText(_ left: Cursor, _ right: Cursor) -> Bool {
        guard sharesDialect, left.span == right.span else { return false }
        var entry: Cursor = left
        for _ in 0..<left.span {
            if entry.kind == .string, entry.text.first == UInt8(ascii: "$") || entry.text.equals("discriminator") {
                return false
            }
            entry = entry.successor
        }
        return left.isSameValue(as: right)
    }

    /// Those of a wide schema are kept, since a base type is held beside each of its subtypes.
    private func facts(of schema: Schema) -> SchemaFacts {
        if let known = wideFacts[schema] { return known }
        let facts = SchemaFacts(schema, validator: validator)
        if facts.own.count > 64 { wideFacts[schema] = facts }
        return facts
    }

    /// The branches of two unions, each beside the one that it most likely is.
    private func paired(_ left: [Schema], _ right: [Schema]) -> [(Schema, Schema)] {
        let references: [[String?]] = [left, right].map { $0.map { $0.node["$ref"]?.string } }
        let isInOrder: Bool =
            references[0] == references[1] && references[0].count(where: { $0 == nil }) < 2
        guard !isInOrder else { return Array(zip(left, right)) }
        func sorted(_ branches: [Schema]) -> [Schema] {
            branches.map { (branch: $0, rank: (fingerprint(of: $0), $0.name ?? "")) }
                .sorted { $0.rank < $1.rank }.map(\.branch)
        }
        return Array(zip(sorted(left), sorted(right)))
    }

    /// Equal for schemas that say the same down to some depth.
    func fingerprint(of given: Schema, depth: Int = 4) -> Int {
        let key = PrintKey(schema: given.target, depth: depth)
        if let known = fingerprints[key] { return known }
        let facts: SchemaFacts = facts(of: key.schema)
        var hasher = Hasher()
        hasher.combine(facts.own)
        if depth > 0 {
            hasher.combine(facts.children.map { fingerprint(of: $0, depth: depth - 1) })
            hasher.combine(facts.sets.map { $0.map { fingerprint(of: $0, depth: depth - 1) }.sorted() })
        }
        let hash: Int = hasher.finalize()
        fingerprints[key] = hash
        return hash
    }
}

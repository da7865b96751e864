import StubwrightSchema

/// How deep the smallest value of a schema is, judged by its shape alone.
extension Solver {
    /// What is known so far. A question that is open has the answer false.
    struct Depths {
        fileprivate enum Question: Hashable {
            case value([Schema], levels: Int)
            case someBranch(of: ObjectIdentifier, levels: Int)
        }

        fileprivate var answers: [Question: Bool] = [:]
        fileprivate var open: Set<Question> = []
    }

    /// Schemas that need more levels than this are all taken to be equally deep.
    private static let mostLevelsCompared: Int = 12

    /// The branches, with those first that require the fewest levels inside them. Equals keep their order.
    func shallowestFirst(_ branches: [Schema]) -> [Schema] {
        let levels: [Int] = branches.map { branch in
            (0..<Self.mostLevelsCompared).first { ends([branch], within: $0) } ?? Self.mostLevelsCompared
        }
        return branches.indices.sorted { (levels[$0], $0) < (levels[$1], $1) }.map { branches[$0] }
    }

    private func ends(_ schemas: [Schema], within levels: Int) -> Bool {
        let question: Depths.Question = .value(schemas, levels: levels)
        if let known = depths.answers[question] { return known }
        // A union that leads back to itself with no value in between is no way out.
        guard depths.open.insert(question).inserted else { return false }
        defer { depths.open.remove(question) }
        let merged: MergedSchema = mergedSchema(of: Requirements(schemas: schemas))
        let answer: Bool =
            requiredParts(of: merged).allSatisfy { levels > 0 && ends($0, within: levels - 1) }
            && merged.unions.allSatisfy { !$0.branches(takenBy: merged).isEmpty || ends($0, within: levels) }
        depths.answers[question] = answer
        return answer
    }

    private func ends(_ union: Union, within levels: Int) -> Bool {
        let question: Depths.Question = .someBranch(of: ObjectIdentifier(union), levels: levels)
        if let known = depths.answers[question] { return known }
        let answer: Bool = union.branches.contains { ends([$0], within: levels) }
        if answer || !union.branches.contains(where: { depths.open.contains(.value([$0], levels: levels)) }) {
            depths.answers[question] = answer
        }
        return answer
    }

    /// The schemas of each member or item that a value cannot do without.
    private func requiredParts(of merged: MergedSchema) -> [[Schema]] {
        let layout: ObjectLayout = layout(of: merged.parts)
        var parts: [[Schema]] = layout.demanded.map { layout.schemas[$0] ?? [] }
        if merged.range(\.propertyCount).least > layout.names.count {
            parts.append(merged.parts.compactMap(\.keywords.additionalProperties))
        }
        let prefix: Int = merged.parts.prefixCount
        parts += (0..<min(merged.range(\.itemCount).least, prefix + 1)).map { merged.parts.schemas(ofItem: $0) }
        return parts + merged.parts.compactMap(\.keywords.contains).map { [$0] }
    }
}

import StubwrightSchema

/// How deep the smallest value of a schema is, judged by its shape alone.
extension Solver {
    struct DepthQuestion: Hashable {
        let schemas: [Schema]
        let levels: Int
    }

    /// Schemas that need more levels than this are all taken to be equally deep.
    private static let mostLevelsCompared: Int = 12

    /// The branches, with those first that require the fewest levels inside them. Equals keep their order.
    func shallowestFirst(_ branches: [Schema]) -> [Schema] {
        let depths: [Int] = branches.map { branch in
            (0..<Self.mostLevelsCompared).first { ends([branch], within: $0) } ?? Self.mostLevelsCompared
        }
        return branches.indices.sorted { (depths[$0], $0) < (depths[$1], $1) }.map { branches[$0] }
    }

    private func ends(_ schemas: [Schema], within levels: Int) -> Bool {
        let question = DepthQuestion(schemas: schemas, levels: levels)
        if let known = depthAnswers[question] { return known }
        // A union that leads back to itself with no value in between is no way out.
        depthAnswers[question] = false
        let merged: MergedSchema = mergedSchema(of: Requirements(schemas: schemas))
        let answer: Bool =
            requiredParts(of: merged).allSatisfy { levels > 0 && ends($0, within: levels - 1) }
            && merged.unions.allSatisfy { union in
                !merged.branchesTaken(of: union).isEmpty || union.branches.contains { ends([$0], within: levels) }
            }
        depthAnswers[question] = answer
        return answer
    }

    /// The schemas of each member or item that a value cannot do without.
    private func requiredParts(of merged: MergedSchema) -> [[Schema]] {
        let layout: ObjectLayout = layout(of: merged.parts)
        var parts: [[Schema]] = layout.names.filter { layout.required.contains($0) && !layout.excluded.contains($0) }
            .map { layout.schemas[$0] ?? [] }
        if merged.range(\.propertyCount).least > layout.names.count {
            parts.append(merged.parts.compactMap(\.keywords.additionalProperties))
        }
        let prefix: Int = merged.parts.map(\.keywords.prefixItems.count).max() ?? 0
        parts += (0..<min(merged.range(\.itemCount).least, prefix + 1)).map { merged.parts.schemas(ofItem: $0) }
        return parts + merged.parts.compactMap(\.keywords.contains).map { [$0] }
    }
}

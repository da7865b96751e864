import StubwrightDocument

extension Project {
    /// Each output's report, and the file to save unless a finding is an error. Writes nothing.
    package func planStubs(_ outputs: [StubOutput]) -> [(generation: Generation, file: NewFile?)] {
        // Read before `generate` makes sure that each is the tool's own, so that no later change goes unnoticed.
        let previous: [Source?] = outputs.map { system.existingFile(at: $0.path) }
        let catalog: FixtureCatalog = findFixtures()
        let fixtures: [String: [Fixture]] = catalog.byContract
        let generations: [Generation] = outputs.parallelMap { generate($0, from: fixtures, faults: catalog.findings) }
        return generations.enumerated().map { index, generation in
            (
                generation,
                generation.text.map { NewFile(outputs[index].path, Array($0.utf8), replacing: previous[index]) }
            )
        }
    }
}

import StubwrightDocument

extension Contract {
    /// The path items that cannot be read, and the references that lead nowhere. It compiles no schema.
    package var unreadableParts: [Finding] {
        unreadablePaths
            + description.brokenReferences.compactMap { reference in
                do throws(Finding) {
                    _ = try registry.target(of: reference)
                    return nil
                } catch {
                    return error
                }
            }
    }
}

import StubwrightDocument

extension Contract {
    /// The path items that cannot be read, and the references that lead nowhere. It compiles no schema.
    package var unreadableParts: [Finding] { unreadablePaths + brokenReferences(except: []) }

    /// Why each reference leads nowhere, but for those in places that are `told` of already.
    func brokenReferences(except told: Set<Location?>) -> [Finding] {
        var findings: [Finding] = []
        for reference in description.brokenReferences where !told.contains(reference.location) {
            do throws(Finding) { _ = try registry.target(of: reference) } catch { findings.append(error) }
        }
        return findings
    }
}

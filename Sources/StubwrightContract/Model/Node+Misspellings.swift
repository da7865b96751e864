import StubwrightDocument

/// Misspelled fields of the objects around a schema, which would switch a check off unseen.
extension Node {
    /// With no schema, every payload would pass.
    func refuseMisspelledSchema() throws(Finding) {
        if let finding = misspellings(of: ["schema"], as: .invalidContract).first { throw finding }
    }

    /// The keys that are one slip away from a field that this object lacks.
    func misspellings(of fields: [String], as rule: Rule) -> [Finding] {
        fields.filter { self[$0] == nil }.flatMap { field in
            cursor.keys.filter { key in
                abs(key.text.count - field.utf8.count) <= 1 && !key.text.starts(with: "x-".utf8)
                    && Spelling.distance(key.text.string, field, limit: 1) != nil
            }.map { key in
                Finding(
                    rule, "\(key.text.string.quoted) has no effect; did you mean \(field.quoted)?",
                    at: document.node(key).location, cause: field)
            }
        }
    }
}

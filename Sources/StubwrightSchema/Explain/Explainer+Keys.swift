import StubwrightDocument

/// Keys that no schema declares, and what they may be misspellings of.
extension Explainer {
    func undeclaredKeyFindings() -> [Finding] {
        let flagsAll: Bool = validator.options.rules.isOn(.undeclaredProperty)
        let flagsNear: Bool = validator.options.rules.isOn(.misspelledProperty)
        var findings: [Finding] = []
        for (object, schemas) in describers where flagsAll || flagsNear {
            let outline: SchemaOutline = validator.outline(of: schemas)
            guard let declarer = schemas.first(where: { $0.compiled.pointee.declaredCount > 0 }) else {
                continue
            }
            for key in object.keys where !outline.declares(key.text) && !explainedKeys.contains(key) {
                if flagsNear, let meant = absentKey(resembling: key, in: object) {
                    let message = "\(node(key).brief) is not declared; is it a misspelling of \(meant.brief)?"
                    findings.append(
                        finding(
                            .misspelledProperty, message, about: node(object), at: node(key).location,
                            "\(meant.brief) is declared here", meant.location
                        ).with(subject: key.text.string))
                } else if flagsAll, !schemas.contains(where: \.describesOtherKeys) {
                    var undeclared: Finding = finding(
                        .undeclaredProperty, "\(subject(node(object))) has \(node(key).brief), which is not declared",
                        about: node(object), at: node(key).location, "\(owner(of: declarer)) lists its properties here",
                        declarer.location(of: .properties))
                    undeclared.severity = validator.options.rules.severities[.undeclaredProperty] ?? .warning
                    undeclared.cause? += key.text.string
                    undeclared.disclosure.quotes = [Self.quote(key: node(key))]
                    findings.append(undeclared.with(subject: key.text.string))
                }
            }
        }
        return findings
    }

    func extraProperty(_ key: Node, of object: Node, forbiddenBy schema: Schema) -> Finding {
        var hints: [Note] = []
        let declarers: [Schema] = describers[object.cursor] ?? []
        if let other = declarers.first(where: { $0.keywords.property(named: key.cursor.text)?.schema != nil }) {
            let hint = "it is declared here, but \"additionalProperties\" sees only the properties beside it"
            hints = [Note(hint, at: other.location(of: .properties))]
        } else if let meant = absentKey(resembling: key.cursor, in: object.cursor) {
            hints = [Note("did you mean \(meant.brief)?", at: meant.location)]
        }
        var finding: Finding = finding(
            .additionalProperties, "\(subject(object)) has \(key.brief), which is not allowed", about: object,
            at: key.location,
            "\(owner(of: schema)) allows no other properties", schema.node.keyLocation, hints: hints)
        finding.cause? += key.cursor.text.string
        finding.disclosure.quotes = [Self.quote(key: key)]
        return finding
    }

    /// An undeclared key of the object that looks like the missing `name`.
    func misspelling(of name: Cursor, in object: Cursor) -> Cursor? {
        let outline: SchemaOutline = validator.outline(of: describers[object] ?? [])
        return object.keys.prefix(1000).first {
            !outline.declares($0.text) && Misspelling.isLikely($0.text, for: name.text)
        }
    }

    /// A key that the object's own schemas declare and that it lacks. Branches that it does not match have no say.
    private func absentKey(resembling key: Cursor, in object: Cursor) -> Node? {
        let schemas: [Schema] = describers[object] ?? []
        let outline: SchemaOutline = validator.outline(of: schemas)
        let memo = Resemblance(outline: ObjectIdentifier(outline), key: Array(key.text))
        let alike: [Node] =
            resemblances[memo]
            ?? outline.declaredKeys.filter { declared in
                Misspelling.isLikely(key.text, for: declared.cursor.text)
                    && schemas.contains { $0.compiled.pointee.propertyTable[declared.cursor.text] != nil }
            }
        resemblances[memo] = alike
        return alike.first { object[$0.cursor.text] == nil }
    }
}

extension Schema {
    /// Whether it gives undeclared keys a schema of their own, as a map does.
    fileprivate var describesOtherKeys: Bool {
        (keywords.additionalProperties ?? keywords.unevaluatedProperties).map { $0.node.count > 0 } ?? false
    }
}

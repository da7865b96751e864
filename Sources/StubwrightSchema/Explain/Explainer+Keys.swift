import StubwrightDocument

/// Keys that no schema declares, and what they may be misspellings of.
extension Explainer {
    struct Resemblance: Hashable {
        let names: ObjectIdentifier
        let key: [UInt8]
    }

    /// A list of objects repeats a few keys, which are worth remembering. The keys of a large map are not.
    private static let mostResemblances: Int = 10_000

    /// `explained` are the keys that another finding speaks of.
    func undeclaredKeys(of object: Cursor, describedBy schemas: [Schema], besides explained: Set<Cursor>) -> [Matter] {
        guard object.count > explained.count,
            let declarer = schemas.first(where: { $0.compiled.pointee.declaredCount > 0 })
        else { return [] }
        let known: KnownNames = validator.knownNames(of: schemas)
        return object.keys.filter { !known.declares($0.text) && !explained.contains($0) }.compactMap { key in
            if validator.options.rules.isOn(.misspelledProperty),
                let meant = absentKey(resembling: key, in: object, among: known)
            {
                return .misspelled(key: key, object: object, meant: meant)
            }
            let isFlagged: Bool =
                validator.options.rules.isOn(.undeclaredProperty) && !schemas.contains(where: \.describesOtherKeys)
            return isFlagged ? .undeclared(key: key, object: object, declarer: declarer) : nil
        }
    }

    func finding(forKey key: Cursor, of object: Cursor, misspelling meant: Node) -> Finding {
        finding(
            .misspelledProperty, "\(node(key).brief) is not declared; is it a misspelling of \(meant.brief)?",
            about: node(object), at: node(key).location, "\(meant.brief) is declared here", meant.location
        ).with(subject: key.text.string)
    }

    func finding(forKey key: Cursor, of object: Cursor, notIn declarer: Schema) -> Finding {
        var finding: Finding = finding(
            .undeclaredProperty, "\(subject(node(object))) has \(node(key).brief), which is not declared",
            about: node(object), at: node(key).location, "\(owner(of: declarer)) lists its properties here",
            declarer.location(of: .properties))
        finding.severity = validator.options.rules.severities[.undeclaredProperty] ?? .warning
        finding.cause? += key.text.string
        finding.disclosure.quotes = [Self.quote(key: node(key))]
        return finding.with(subject: key.text.string)
    }

    func extraProperty(_ key: Node, of object: Node, forbiddenBy schema: Schema) -> Finding {
        var hints: [Note] = []
        let declarers: [Schema] = describers(of: object.cursor)
        if let other = declarers.first(where: { $0.keywords.property(named: key.cursor.text)?.schema != nil }) {
            let hint = "it is declared here, but \"additionalProperties\" sees only the properties beside it"
            hints = [Note(hint, at: other.location(of: .properties))]
        } else if let meant = absentKey(
            resembling: key.cursor, in: object.cursor, among: validator.knownNames(of: declarers))
        {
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

    /// For each of the `missing` names, the first undeclared key of the object that looks like it.
    func misspellings(of missing: [Cursor], in object: Cursor, describedBy schemas: [Schema]) -> [Cursor: Cursor] {
        guard !missing.isEmpty, object.count > 0 else { return [:] }
        let known: KnownNames = validator.knownNames(of: schemas)
        var keysByName: [[UInt8]: Cursor] = [:]
        for key in object.keys where !known.declares(key.text) {
            for name in names(resembling: key, among: known) {
                keysByName[name.bytes] = keysByName[name.bytes] ?? key
            }
        }
        var found: [Cursor: Cursor] = [:]
        for name in missing where !keysByName.isEmpty { found[name] = keysByName[Array(name.text)] }
        return found
    }

    /// A key that the object's own schemas declare and that it lacks.
    private func absentKey(resembling key: Cursor, in object: Cursor, among known: KnownNames) -> Node? {
        names(resembling: key, among: known).lazy.compactMap(\.declaration).first {
            root.document.value(of: $0.cursor.text, in: object) == nil
        }
    }

    private func names(resembling key: Cursor, among known: KnownNames) -> [KnownName] {
        let memo = Resemblance(names: ObjectIdentifier(known), key: Array(key.text))
        if let alike = resemblances[memo] { return alike }
        let alike: [KnownName] = known.resembling(key.text)
        if resemblances.count < Self.mostResemblances { resemblances[memo] = alike }
        return alike
    }
}

extension Schema {
    /// Whether it gives undeclared keys a schema of their own, as a map does.
    fileprivate var describesOtherKeys: Bool {
        (keywords.additionalProperties ?? keywords.unevaluatedProperties).map { $0.node.count > 0 } ?? false
    }
}

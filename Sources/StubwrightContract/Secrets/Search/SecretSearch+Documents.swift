import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// Searching values that have been parsed, with their schemas.
extension SecretSearch {
    struct MemberKey: Hashable {
        let outline: ObjectIdentifier?
        let key: UInt64
    }

    /// What a key says of its value.
    struct Member {
        var name: SecretName
        let outline: SchemaOutline?
        let isDeclared: Bool
    }

    /// A key or a scalar, and its secrets, whose ranges count the bytes of its own text.
    typealias Holder = (node: Node, secrets: [Secret])

    private struct Visit {
        let value: Cursor
        var naming: Naming
        var outline: SchemaOutline?
        /// For a table as a list of lists, and for each of its rows: what the headings say of their columns.
        var columns: [Naming?] = []
    }

    /// The secrets of a value that was read from JSON, placed in its source.
    mutating func secrets(inJSON root: Node, _ outline: SchemaOutline?) -> [Secret] {
        holders(in: root, outline).flatMap(Self.placed)
    }

    static func placed(_ holder: Holder) -> [Secret] {
        let written: WrittenScalar = holder.node.written
        let plain = UnescapedText(UnsafeBytes(rebasing: holder.node.document.source.bytes[written.content]), .json)
        return holder.secrets.map { found in
            var secret: Secret = found.moved { plain.writtenRange(of: $0).shifted(by: written.content.lowerBound) }
            if found.hidden.count >= holder.node.cursor.text.count { secret.hidden = written.whole }
            secret.holder = written.whole
            if written.quote != nil { secret.escapings.append(.json) }
            return secret
        }
    }

    mutating func holders(in root: Node, _ outline: SchemaOutline?, _ naming: Naming = Naming()) -> [Holder] {
        var found: [Holder] = []
        var pending: [Visit] = [Visit(value: root.cursor, naming: naming, outline: outline)]
        // An answer that is nothing but a random string is most likely a token.
        if root.index == 0, root.kind == .string, naming.isPlain { pending[0].naming = Naming(.ifToken) }
        while var visit = pending.popLast() {
            if let declared = visit.outline {
                visit.outline = validator?.outline(declared, narrowedTo: visit.value)
                if visit.outline?.isSecret ?? false { visit.naming.isMarked = true }
            }
            switch visit.value.kind {
            case .null: break
            case .array: pending += items(of: visit)
            case .object:
                let members: [(key: Cursor, member: Member)] = visit.value.keys.map {
                    ($0, member($0.text, of: visit.outline))
                }
                let label: Naming? = label(among: members, under: visit.naming)
                let columns: [Naming?] = (visit.value["columns"] ?? visit.value["headers"]).map(headings) ?? []
                for (key, member) in members {
                    var naming: Naming = visit.naming.child(member.name)
                    if let label, member.name.role == .value, label.suspicion >= naming.suspicion { naming = label }
                    if TokenShape.isKeyPart(key.text, holding: key.successor.text), visit.value["kty"] != nil {
                        naming.suspicion = .always
                    }
                    let isRows: Bool = !columns.isEmpty && key.successor.items.first { _ in true }?.kind == .array
                    pending.append(
                        Visit(
                            value: key.successor, naming: naming, outline: member.outline,
                            columns: isRows ? columns : []))
                    let secrets: [Secret] = member.isDeclared ? [] : secrets(inKey: key.text, under: visit.naming)
                    if !secrets.isEmpty { found.append((root.document.node(key), secrets)) }
                }
            case .boolean, .number, .string:
                let secrets: [Secret] = secrets(inScalar: visit)
                if !secrets.isEmpty { found.append((root.document.node(visit.value), secrets)) }
            }
        }
        return found
    }

    private func items(of list: Visit) -> [Visit] {
        // Where an object was wrapped in a list by mistake, its schema still tells its secrets.
        let isExpected: Bool = list.outline?.types.contains(.array) ?? true
        // A long list of plain numbers would take several times the payload's memory.
        let skipsNumbers: Bool = list.value.count > 1000 && list.naming.isPlain && list.columns.isEmpty && known.isEmpty
        var items: [Visit] = list.value.items.enumerated().compactMap { index, item in
            let outline: SchemaOutline? = isExpected ? list.outline?.item(at: index) : list.outline
            let isSkipped: Bool = skipsNumbers && item.kind == .number && !(outline?.isSecret ?? false)
            return isSkipped ? nil : Visit(value: item, naming: list.naming.item, outline: outline)
        }
        let hasHeadings: Bool = list.columns.isEmpty && items.first?.value.kind == .array && items[0].value.count > 2
        let columns: [Naming?] = hasHeadings ? headings(of: items[0].value) : list.columns
        for index in items.indices.dropFirst(hasHeadings ? 1 : 0) where !columns.isEmpty {
            if items[index].value.kind == .array {
                items[index].columns = columns
            } else if index < columns.count, let naming = columns[index] {
                items[index].naming = naming
            }
        }
        // Headers are echoed as `["Authorization", "…"]` too.
        if items.count == 2, list.naming.isPlain, let label = names.naming(labelled: items[0].value.text[...]) {
            items[1].naming = label.weakened
        }
        return items
    }

    /// What `{"name": "password", "value": …}` makes of its value. The label may be a path, as in `["body", "password"]`.
    private func label(among members: [(key: Cursor, member: Member)], under parent: Naming) -> Naming? {
        guard members.contains(where: { $0.member.name.role == .value }) else { return nil }
        for (key, member) in members where member.name.role == .label {
            let label: Cursor = Array(key.successor.items).last ?? key.successor
            if let naming = names.naming(labelled: label.text[...], under: parent) { return naming }
        }
        return nil
    }

    /// Empty unless the value is a list of names, of which one is secret.
    private func headings(of list: Cursor) -> [Naming?] {
        guard list.items.allSatisfy({ $0.kind == .string }) else { return [] }
        let columns: [Naming?] = list.items.map { names.naming(labelled: $0.text[...]) }
        return columns.contains { $0 != nil } ? columns : []
    }

    private mutating func member(_ key: UnsafeBytes, of outline: SchemaOutline?) -> Member {
        let id = MemberKey(outline: outline.map(ObjectIdentifier.init), key: key.fingerprint)
        if let known = members[id] { return known }
        let own: SchemaOutline? = outline?.property(named: key)
        var member = Member(
            name: names[key[...]], outline: own.flatMap { $0.schemas.isEmpty ? nil : $0 },
            isDeclared: outline?.declaresProperty(key) ?? false)
        // Where the contract declares a key, it has had its say. Elsewhere, a payload of the wrong shape still holds its
        // secrets under their usual names, or under misspellings of them.
        member.name.isMarked = !member.isDeclared && (member.name.isMarked || outline?.resemblesSecretKey(key) ?? false)
        members[id] = member
        return member
    }

    /// A key is data too: a token may be one, and inside a marked value any key that is not declared is part of it.
    private mutating func secrets(inKey key: UnsafeBytes, under parent: Naming) -> [Secret] {
        if parent.isMarked || (parent.suspicion >= .ifRandom && ValueLook.isToken(key)) {
            let isName: Bool = ValueLook.isWording(key) || Placeholder.isOne(key)
            return [Secret(key.indices, in: key, isName ? .possible : .likely, spreads: !isName)]
        }
        let usual: KnownSecrets.Reach = reach
        reach = .nowhere
        defer { reach = usual }
        return secrets(inText: key)
    }

    private mutating func secrets(inScalar visit: Visit) -> [Secret] {
        let text: UnsafeBytes = visit.value.text
        guard visit.value.kind != .boolean else {
            return visit.naming.isMarked ? [Secret(0..<0, in: text, .possible)] : []
        }
        if visit.value.kind == .number, visit.naming.isPlain, !known.contains(whole: text) { return [] }
        var naming: Naming = visit.naming
        if visit.value.kind == .string, text.count >= 6 { naming.isCounted = false }
        var found: [Secret] = secrets(inValue: text, naming, outline: visit.outline)
        guard let first = found.first else { return [] }
        guard first.range == text.indices else { return visit.value.kind == .number ? [] : found }
        let schemas: [Schema] = visit.outline?.schemas ?? []
        if Self.isPublic(visit.value, in: schemas) {
            guard visit.naming.isMarked else { return TokenShape.secrets(in: text) }
            return [Secret(text.indices, in: text, .possible)]
        }
        found[0].isNumber = visit.value.kind == .number
        found[0].schemas = schemas.map(\.node)
        return found
    }

    /// Ciphertext is safe to keep, and a value that the contract lists is no secret.
    private static func isPublic(_ value: Cursor, in schemas: [Schema]) -> Bool {
        let isListed: Bool = schemas.map(\.keywords).contains { keywords in
            (keywords.constant.map { [$0] } ?? Array(keywords.enumeration?.items ?? value.items)).contains {
                $0.kind == value.kind && $0.text.equals(value.text)
            }
        }
        guard !isListed else { return true }
        guard value.kind == .string, let declaration = try? schemas.encryptedDeclaration(),
            (try? declaration.ciphertext(from: value.text.string)) != nil
        else { return false }
        // With no algorithm to go by, much plain text passes for ciphertext.
        return declaration.algorithm != .opaque || ValueLook.isRandom(value.text)
    }
}

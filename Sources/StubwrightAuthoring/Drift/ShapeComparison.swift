import StubwrightContract
import StubwrightDocument
import StubwrightSchema

/// Compares a fixture with a live answer by keys and types. Values, lengths, nulls and the keys of a map are data, and
/// are expected to change.
package struct ShapeComparison: Sendable {
    private var findings: [Finding] = []
    /// The first place where the fixture has items, and the live answer has none.
    private var emptied: String?
    /// The first place that holds most of the fixture, and where the live answer has nothing like it.
    private var gutted: String?
    private let fixtureSize: Int
    /// Whether the live answer is only the start of one, so that what it lacks proves nothing.
    private let isPartial: Bool

    /// The findings are located in the fixture. `schema` tells a map from an object with fixed keys.
    package static func differences(
        of fixture: Node, from live: Node, isPartial: Bool = false, schema: Node?, in contract: Contract
    )
        -> [Finding]
    {
        comparing(fixture, live, isPartial: isPartial, schema: schema, in: contract).findings
    }

    /// Why the answer must not take the fixture's place, however stale that is: it may be an error that came with status
    /// 200, or from a server with no data.
    package static func reason(toKeep fixture: Node, over live: Node, schema: Node?, in contract: Contract) -> String? {
        let comparison: ShapeComparison = comparing(fixture, live, isPartial: false, schema: schema, in: contract)
        if let label = comparison.emptied {
            return "it has items\(label.isEmpty ? "" : " in \(label.quoted)"), where the live answer has none"
        }
        let own: Set<String> = keys(of: fixture)
        let theirs: Set<String> = keys(of: live)
        let isUnrelated: Bool =
            own.isEmpty
            ? fixture.count > 0 && (fixture.kind != live.kind || !theirs.isEmpty) : own.isDisjoint(with: theirs)
        guard !isUnrelated else { return "the live answer shares no key with it" }
        return comparison.gutted.map { "most of it is in \($0.quoted), and the live answer has none of that" }
    }

    private func isMost(_ values: [Node]) -> Bool {
        2 * values.reduce(0) { $0 + ($1.count > 0 ? $1.cursor.span + 1 : 0) } > fixtureSize
    }

    /// Those of an object, or of the objects in a list.
    private static func keys(of body: Node) -> Set<String> { Set(([body] + body.items).flatMap(\.members).map(\.name)) }

    private static func comparing(_ fixture: Node, _ live: Node, isPartial: Bool, schema: Node?, in contract: Contract)
        -> ShapeComparison
    {
        DeepStack.run {
            contract.withValidator { validator in
                var comparison = ShapeComparison(fixtureSize: fixture.cursor.span, isPartial: isPartial)
                comparison.compare([fixture], [live], validator.outline(at: schema), label: "")
                return comparison
            }
        }
    }

    /// Each list holds all the values at one place, such as every item of an array.
    private mutating func compare(_ saved: [Node], _ live: [Node], _ outline: SchemaOutline, label: String) {
        // Servers also send null for an empty list.
        let isEmpty: Bool = live.allSatisfy { $0.kind == .null || ($0.cursor.isContainer && $0.count == 0) }
        if isEmpty, !live.isEmpty, saved.contains(where: Self.holdsItems) { emptied = emptied ?? label }
        if isEmpty, !live.isEmpty, isMost(saved) { gutted = gutted ?? label }
        let saved: [Node] = saved.filter { $0.kind != .null }
        let live: [Node] = live.filter { $0.kind != .null }
        guard let here = saved.first, let there = live.first else { return }
        guard !Set(saved.map(\.kind)).isDisjoint(with: live.map(\.kind)) else {
            let subject: String = label.isEmpty ? "the body" : label.quoted
            return report(
                "\(subject) is \(here.kind.noun) here, but \(there.kind.noun) in the live answer", here, there)
        }
        // The schema of a stream is that of each item.
        let each: SchemaOutline = outline.types.contains(.array) ? outline.item(at: 0) : outline
        compare(saved.flatMap(\.items), live.flatMap(\.items), each, label: label + "[]")
        guard let savedObject = saved.first(where: { $0.kind == .object }),
            let liveObject = live.first(where: { $0.kind == .object })
        else { return }
        let looksLikeMap: Bool = outline.declaredKeys.isEmpty && [saved, live].contains(where: Self.isMap)
        let declared: Set<String> = Set(outline.propertyNames)
        func group(_ objects: [Node]) -> [String?: [Node.Member]] {
            Dictionary(grouping: objects.flatMap(\.members)) { member in
                guard !declared.contains(member.name) else { return member.name }
                // `additionalProperties: true` only allows more keys. A schema there says that they are data.
                let isDescribed: Bool = outline.property(named: member.key.cursor.text).schemas.contains {
                    $0.node.count > 0
                }
                return looksLikeMap || isDescribed ? nil : member.name
            }
        }
        let old: [String?: [Node.Member]] = group(saved)
        let new: [String?: [Node.Member]] = group(live)
        if Set(old.keys).isDisjoint(with: new.keys), isMost(saved) { gutted = gutted ?? label }
        // What the answer lacks may only have a new name.
        let hasNewPart: Bool = new.contains { name, members in
            old[name] == nil && name?.lowercased().hasPrefix("err") != true && members.contains { $0.value.count > 0 }
        }
        for name in Set(old.keys).union(new.keys).sorted(by: { $0 ?? "" < $1 ?? "" }) {
            let key: Node? = (old[name] ?? new[name])?.first?.key
            let path: String = label + (label.isEmpty ? "" : ".") + (name ?? "*")
            // A map may have no entries, and some servers leave out a list that has none.
            if new[name] == nil, let before = old[name],
                name.map({ declared.contains($0) && before.map(\.value).contains(where: Self.holdsItems) }) ?? true
            {
                emptied = emptied ?? (name == nil ? label : path)
            }
            if new[name] == nil, !hasNewPart, isMost(old[name]?.map(\.value) ?? []) { gutted = gutted ?? path }
            if let before = old[name], let after = new[name] {
                compare(before.map(\.value), after.map(\.value), outline.property(before[0].name), label: path)
            } else if let key, name != nil, old[name] == nil {
                report("the live answer has \(path.quoted), which this fixture lacks", savedObject, key)
            } else if let key, name != nil, !isPartial {
                report("this fixture has \(path.quoted), which the live answer lacks", key, liveObject)
            }
        }
    }

    /// Whether there is a list with items in the value, at any depth.
    private static func holdsItems(_ value: Node) -> Bool {
        (value.index..<value.index + value.cursor.span).lazy.map(value.document.node(at:)).contains {
            $0.kind == .array && $0.count > 0
        }
    }

    private static func isMap(_ objects: [Node]) -> Bool {
        let shape = ObservedValues()
        // Three levels are all that the guess looks at.
        for object in objects.prefix(50) { shape.add(object.cursor, depth: ObservedValues.deepest - 4) }
        return shape.record?.isMap == true
    }

    private mutating func report(_ message: String, _ saved: Node, _ live: Node) {
        findings.append(
            Finding(.staleFixture, message, at: saved, notes: [Note("compare the live answer", at: live.location)]))
    }
}

import StubwrightDocument
import StubwrightSchema

/// All that one schema says about values, in an order that does not depend on how it is written.
struct SchemaFacts {
    /// Its own keywords, and a label for each child and each set.
    private(set) var own: [String] = []
    private(set) var children: [Schema] = []
    /// The members of `allOf`, `anyOf` and `oneOf`, whose order means nothing.
    private(set) var sets: [[Schema]] = []

    init(_ schema: Schema, validator: Validator) {
        let keywords: Keywords = schema.keywords
        let flags: [Bool] = [
            keywords.isNever, keywords.isNullable, keywords.isReadOnly, keywords.isWriteOnly, keywords.hasUniqueItems,
            keywords.isSentAsNumber, schema.node.cursor["properties"] != nil,
        ]
        own.append(String(flags.reduce(Int(keywords.types.rawValue)) { $0 << 1 | ($1 ? 1 : 0) }))
        addScalars(keywords, of: schema)
        addContainers(keywords)
        add("$ref", keywords.reference)
        add("$dynamicRef", keywords.dynamicReference?.fallback)
        for (label, child) in [
            ("not", keywords.not), ("if", keywords.condition), ("then", keywords.then), ("else", keywords.otherwise),
        ] {
            add(label, child)
        }
        for case (let label, let members?) in [
            ("allOf", keywords.allOf.isEmpty ? nil : keywords.allOf), ("anyOf", keywords.anyOf),
            ("oneOf", keywords.oneOf),
        ] {
            own += [label, String(members.count)]
            sets.append(Array(members))
        }
        for (name, node) in schema.hiddenSchemas.sorted(by: { $0.name < $1.name }) {
            add(name, schema.neighbor(at: node))
        }
        if let discriminator = validator.discriminator(of: schema) { add(discriminator, keywords) }
    }

    private mutating func add(_ label: String, _ child: Schema?) {
        guard let child else { return }
        own.append(label)
        children.append(child)
    }

    private mutating func note(_ label: String, _ value: String?) { if let value { own += [label, value] } }

    private mutating func note(_ label: String, _ range: CountRange) {
        if range != CountRange() { own += [label, String(range.least), String(range.most)] }
    }

    private mutating func addScalars(_ keywords: Keywords, of schema: Schema) {
        note("format", keywords.format?.rawValue ?? keywords.integerBits.map { String($0) })
        note("length", keywords.length)
        note("pattern", keywords.compiledPattern?.source)
        for (label, bound) in [("min", keywords.minimum), ("max", keywords.maximum), ("step", keywords.multipleOf)] {
            note(label, bound.map { $0.text.string + ($0.isExclusive ? "!" : "") })
        }
        let document: Document = schema.node.document
        note("const", keywords.constant.map { document.node($0).json() })
        if let values = keywords.enumeration {
            own += ["enum"] + document.node(values).items.map { $0.json() }.sorted()
        }
        for member in keywords.encryption.map(document.node)?.members.sorted(by: { $0.name < $1.name }) ?? []
        where member.name != "plaintext" {
            note(member.name, member.value.json())
        }
    }

    private mutating func addContainers(_ keywords: Keywords) {
        for property in keywords.properties.sorted(by: { $0.name.text.lexicographicallyPrecedes($1.name.text) }) {
            own += [property.name.text.string, property.requirement == nil ? "optional" : "required"]
            add("property", property.schema)
        }
        for (pattern, entry) in zip(keywords.keyPatterns, keywords.patternProperties)
            .sorted(by: { $0.0.source < $1.0.source })
        {
            add("keys " + pattern.source, entry.schema)
        }
        for dependency in keywords.dependencies.sorted(by: {
            $0.trigger.text.lexicographicallyPrecedes($1.trigger.text)
        }) {
            own += ["with", dependency.trigger.text.string] + dependency.names.map(\.text.string).sorted()
            add("dependent", dependency.schema)
        }
        note("keys", keywords.propertyCount)
        note("items", keywords.itemCount)
        for item in keywords.prefixItems { add("prefix", item) }
        for (label, child) in [
            ("additional", keywords.additionalProperties), ("other keys", keywords.unevaluatedProperties),
            ("names", keywords.propertyNames), ("item", keywords.items), ("other items", keywords.unevaluatedItems),
            ("contains", keywords.contains),
        ] {
            add(label, child)
        }
        if keywords.contains != nil { note("matches", keywords.containsCount) }
    }

    private mutating func add(_ discriminator: Discriminator, _ keywords: Keywords) {
        note("discriminator", discriminator.propertyName)
        let tagged: [(tag: String, schema: Schema)] =
            discriminator.isOnBaseType
            ? discriminator.subtypes.map { ($0.tag, $0.schema) }
            : (Array(keywords.oneOf ?? .empty) + (keywords.anyOf ?? .empty)).flatMap { branch in
                discriminator.tags(ofBranch: branch).map { ($0, branch) }
            }
        for (tag, schema) in tagged.sorted(by: { $0.tag < $1.tag }) { add("tag " + tag, schema) }
        add("default", discriminator.defaultSchema)
    }
}

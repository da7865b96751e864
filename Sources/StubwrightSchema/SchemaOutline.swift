import StubwrightDocument

/// What a value may be, with no value at hand: every schema that might apply to it, through references, `allOf`,
/// unions and conditions. Like a `Schema`, it is valid while its validator lives.
package final class SchemaOutline {
    package let schemas: [Schema]
    private let roots: [Schema]
    private let members: Set<Schema>
    private unowned let validator: Validator

    fileprivate init(_ roots: [Schema], validator: Validator) {
        self.roots = roots
        self.validator = validator
        var seen: Set<Schema> = []
        schemas = roots.flatMap { $0.closure(skipping: &seen) { $0.conjunctions + $0.alternatives } }
        members = seen
    }

    func includes(_ schema: Schema) -> Bool { members.contains(schema) }

    /// The types that some branch admits. All of them where nothing is said.
    package private(set) lazy var types: TypeSet = {
        var known: [Schema: TypeSet] = [:]
        let stated: [TypeSet] = roots.map { Self.types(of: $0, known: &known, depth: 0) }.filter { $0 != .any }
        return stated.isEmpty ? .any : stated.reduce([]) { $0.union($1) }
    }()

    package private(set) lazy var isSecret: Bool = schemas.contains { $0.compiled.pointee.isSecret }

    private(set) lazy var bases: [Schema] = schemas.filter { $0.compiled.pointee.isBase }

    /// Each schema alone, or with its conjuncts if it has an `unevaluated…` keyword. One branch of a union cannot
    /// take a part away from that keyword in another.
    private lazy var groups: [[Schema]] = schemas.map { schema in
        let keywords: UnsafePointer<Keywords> = schema.compiled
        let hasRest: Bool = keywords.pointee.unevaluatedProperties != nil || keywords.pointee.unevaluatedItems != nil
        return hasRest ? schema.conjuncts : [schema]
    }

    /// The names under `properties`, each once, in the contract's order.
    package private(set) lazy var declaredKeys: [Node] = {
        var seen: Set<[UInt8]> = []
        return schemas.flatMap { schema in
            schema.keywords.properties.filter { $0.schema != nil && seen.insert(Array($0.name.text)).inserted }
                .map { schema.node.document.node($0.name) }
        }
    }()

    private(set) lazy var secretKeys: [Node] = declaredKeys.filter { property(named: $0.cursor.text).isSecret }

    package var propertyNames: [String] { declaredKeys.map(\.cursor.text.string) }

    /// Whether a key is named under `properties` or `required`, or matches `patternProperties`.
    package func declares(_ name: UnsafeBytes) -> Bool {
        names[name] != nil || keyPatterns.contains { $0.search(name) == .match }
    }

    private lazy var names: KeyTable = KeyTable(
        schemas.flatMap { $0.compiled.pointee.properties.map(\.name.text) }, in: validator.compiler.arena)

    private lazy var keyPatterns: [Pattern] = schemas.flatMap(\.compiled.pointee.keyPatterns)

    /// Whether a key has a schema under `properties`.
    package func declaresProperty(_ name: UnsafeBytes) -> Bool {
        groups(describing: name).contains { $0[0].compiled.pointee.property(named: name)?.schema != nil }
    }

    package func property(_ name: String) -> SchemaOutline { name.withUTF8Bytes(property(named:)) }

    /// The outline of one property. A schema that forbids the key says nothing of its value, and is left out.
    package func property(named name: UnsafeBytes) -> SchemaOutline {
        validator.outline(
            of: groups(describing: name).flatMap { $0.schemas(ofProperty: name) }.filter {
                !$0.compiled.pointee.isNever
            })
    }

    /// Those of many groups that can have a schema for this key.
    private func groups(describing name: UnsafeBytes) -> [[Schema]] {
        guard groups.count > 16 else { return groups }
        return ((groupsByName[Array(name)] ?? []) + (groupsByName[nil] ?? [])).sorted().map { groups[$0] }
    }

    /// Positions in `groups`. Under nil stand those that describe keys without naming them.
    private lazy var groupsByName: [[UInt8]?: [Int]] = {
        var table: [[UInt8]?: [Int]] = [:]
        for (position, group) in groups.enumerated() {
            let keywords: UnsafePointer<Keywords> = group[0].compiled
            let isOpen: Bool = keywords.pointee.looksAtEveryKey || keywords.pointee.unevaluatedProperties != nil
            let names: [[UInt8]?] =
                isOpen || group.count > 1 ? [nil] : keywords.pointee.properties.map { Array($0.name.text) }
            for name in names { table[name, default: []].append(position) }
        }
        return table
    }()

    package func item(at index: Int) -> SchemaOutline {
        validator.outline(
            of: groups.flatMap { $0.schemas(ofItem: index) } + schemas.compactMap { $0.compiled.pointee.contains })
    }

    private static func types(of schema: Schema, known: inout [Schema: TypeSet], depth: Int) -> TypeSet {
        if let types = known[schema] { return types }
        guard depth < 32 else { return .any }
        known[schema] = .any
        let keywords: Keywords = schema.keywords
        var types: TypeSet = keywords.isNever ? [] : keywords.types
        if let values = schema.listedValues {
            types.formIntersection(values.reduce([]) { $0.union(TypeSet(of: $1.cursor)) })
        }
        for part in keywords.conjunctions {
            types.formIntersection(Self.types(of: part, known: &known, depth: depth + 1))
        }
        for case let branches? in [keywords.anyOf, keywords.oneOf] {
            types.formIntersection(
                branches.reduce([]) { $0.union(Self.types(of: $1, known: &known, depth: depth + 1)) })
        }
        if keywords.isNullable { types.insert(.null) }
        known[schema] = types
        return types
    }
}

extension Validator {
    /// The outline of the schema at `node`. With no schema, it says nothing.
    package func outline(at node: Node?) -> SchemaOutline { outline(of: node.map { [schema(at: $0)] } ?? []) }

    package func outline(of schemas: [Schema]) -> SchemaOutline {
        if let known = outlines[schemas] { return known }
        let outline = SchemaOutline(schemas, validator: self)
        outlines[schemas] = outline
        return outline
    }
}

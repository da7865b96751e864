import StubwrightDocument

/// A name under `properties` or `required`.
struct KnownName {
    let bytes: [UInt8]
    /// Its key under `properties`. Nil if it is only required.
    let declaration: Node?
}

/// The keys that the schemas applied to an object know, ready to be searched for what another key misspells.
/// Like a `Schema`, it is valid while its validator lives.
final class KnownNames {
    private let applied: [Schema]
    /// Of the outermost schemas, each alone. One for all together would repeat a wide union's for each of its branches.
    private let outlines: [SchemaOutline]

    /// Branches that did not apply have no say here.
    private lazy var names: [KnownName] = {
        var seen: Set<[UInt8]> = []
        let all: [KnownName] = applied.flatMap { schema in
            schema.compiled.pointee.properties.map {
                KnownName(
                    bytes: Array($0.name.text), declaration: $0.schema == nil ? nil : schema.node.document.node($0.name)
                )
            }
        }
        return (all.filter { $0.declaration != nil } + all).filter { seen.insert($0.bytes).inserted }
    }()

    private lazy var speller: Speller = Speller(names.map { String(decoding: $0.bytes, as: UTF8.self) })

    fileprivate init(of applied: [Schema], validator: Validator) {
        self.applied = applied
        var outlines: [SchemaOutline] = []
        for schema in applied where !outlines.contains(where: { $0.includes(schema) }) {
            outlines.append(validator.outline(of: [schema]))
        }
        self.outlines = outlines
    }

    /// Whether any schema that might have applied declares the key.
    func declares(_ key: UnsafeBytes) -> Bool { outlines.contains { $0.declares(key) } }

    /// In the contract's order.
    func resembling(_ key: UnsafeBytes) -> [KnownName] {
        speller.positions(within: Misspelling.mostEdits(forLength: key.count), of: key.string).map { names[$0] }
            .filter { $0.bytes.withUnsafeBufferPointer { Misspelling.isLikely(key, for: $0) } }
    }
}

extension Validator {
    func knownNames(of applied: [Schema]) -> KnownNames {
        knownNames.cached(applied) { KnownNames(of: applied, validator: self) }
    }
}

import StubwrightDocument
import StubwrightSchema

/// The properties that some schemas name between them.
package final class ObjectLayout {
    /// In the contract's order.
    package private(set) var names: [String] = []
    package private(set) var required: Set<String> = []
    /// Where each is declared, or else required.
    package private(set) var keys: [String: Node] = [:]
    /// Those that do not travel in the layout's direction.
    package private(set) var excluded: Set<String> = []
    /// The schemas of `propertyNames`.
    package let nameRules: [Schema]
    private(set) var schemas: [String: [Schema]] = [:]
    /// Positions in `names`.
    private(set) var ranks: [String: Int] = [:]
    /// The names that are required and not excluded, in the contract's order.
    private(set) var demanded: [String] = []

    private let parts: [Schema]
    /// The positions of the parts that name each key.
    private var naming: [String: [Int]] = [:]
    /// The positions of the parts that have a say in keys that they do not name.
    private var open: [Int] = []

    init(_ parts: [Schema], direction: Direction) {
        self.parts = parts
        nameRules = parts.compactMap(\.keywords.propertyNames)
        var declared: Set<String> = []
        for (position, part) in parts.enumerated() {
            let keywords: Keywords = part.keywords
            if !keywords.patternProperties.isEmpty || keywords.additionalProperties != nil
                || keywords.unevaluatedProperties != nil
            {
                open.append(position)
            }
            for property in keywords.properties {
                let name: String = property.name.text.string
                let isNew: Bool = ranks[name] == nil
                if isNew {
                    ranks[name] = names.count
                    names.append(name)
                }
                naming[name, default: []].append(position)
                if property.requirement != nil { required.insert(name) }
                if property.schema == nil ? isNew : declared.insert(name).inserted {
                    keys[name] = part.node.document.node(property.name)
                }
            }
        }
        for name in names {
            let own: [Schema] = self.parts(describing: name).schemas(ofProperty: name)
            schemas[name] = own
            if own.flatMap(\.conjuncts).contains(where: { $0.keywords.isExcluded(from: direction) }) {
                excluded.insert(name)
            } else if required.contains(name) {
                demanded.append(name)
            }
        }
    }

    /// The parts that may have a say in a key, in their order.
    package func parts(describing key: String) -> [Schema] {
        parts.count == 1 ? parts : Set(naming[key, default: []] + open).sorted().map { parts[$0] }
    }
}

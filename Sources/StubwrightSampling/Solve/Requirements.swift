import StubwrightDocument
import StubwrightSchema

/// What is asked of the solver for one value. Equal requirements get equal values, so answers can be kept.
struct Requirements: Hashable {
    var schemas: [Schema]
    /// Schemas that the value must fail.
    var negatives: [Schema] = []
    /// Keys that an object must have, whatever its schemas require.
    var keys: [String] = []
    /// How many levels of objects get their optional properties. At 0, the value is as small as it can be.
    var detail: Int = 0
    /// Tells apart values that would otherwise be equal, as `uniqueItems` needs.
    var variant: Int = 0
    /// The part of an enclosing example that stands here.
    var hint: Node?
    /// The nearest key above the value, which suggests what a plausible one looks like.
    var name: String = ""
    /// What the object that has the value is called, where a lifelike guess depends on that.
    var owner: String = ""
    /// Whether `negatives` must be failed without a key that the value's own schemas lack.
    var keepsToOwnKeys: Bool = false
    /// The value that a discriminator wants here.
    var tag: String?
    /// Whether every part that may be null is.
    var isSparse: Bool = false
    /// Whether the value lies inside a secret one.
    var isSecret: Bool = false

    func isSecret(as merged: MergedSchema) -> Bool { isSecret || merged.parts.contains(where: \.keywords.isSecret) }

    /// The examples to take a value from: the hint, and then those of the schemas. A secret value has none.
    func examples(as merged: MergedSchema) -> [Node] {
        isSecret(as: merged) ? [] : [hint].compactMap { $0 } + merged.parts.flatMap(\.examples)
    }
}

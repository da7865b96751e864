import StubwrightDocument

/// What a model did with one value of a payload, and with the values inside it.
package final class ModelTrace {
    /// One scalar, nil or empty collection of a decoded value.
    package struct Leaf {
        /// The labels that lead to it. The items of a collection share one place.
        let place: [String]
        let text: String?

        package init(place: [String], text: String?) {
            self.place = place
            self.text = text
        }
    }

    /// Equal for two runs in which the model did the same.
    struct Conduct: Hashable {
        let types: [ObjectIdentifier]
        let asks: [String: Int]
        let children: [String: Conduct]
    }

    /// Those that the value was asked for as, outermost first.
    package var types: [any Decodable.Type] = []
    /// How many of those threw.
    package var failures: Int = 0
    /// Lists the leaves of what was decoded. Nil if nothing was.
    package var result: (() -> [Leaf])?
    /// Whether that is an `enum`, which may read otherwise for each of its cases.
    package var isEnum: Bool = false
    /// The types of its properties that are `enum`s.
    package var enumProperties: [Any.Type] = []
    /// Whether the value was read as a string, a number or a Boolean, with no strategy of the decoder's between.
    package var isPlain: Bool = false
    package var isArray: Bool = false
    /// An object's keys, as the model spells them. Nil unless the value was opened as one.
    package var present: Set<String>?
    /// Those of them that the model has a coding key for.
    package var known: Set<String> = []
    /// How often each key was asked for.
    package var asks: [String: Int] = [:]
    /// Whether the model went through the keys, as a dictionary does.
    package var listsKeys: Bool = false
    private(set) var children: [String: ModelTrace] = [:]

    private(set) lazy var leaves: [Leaf] = result?() ?? children.values.flatMap(\.leaves)
    private lazy var places: [[String]: Int] = Dictionary(leaves.map { ($0.place, 1) }, uniquingKeysWith: +)

    package init() {}

    var hasFailed: Bool { failures > 0 && result == nil }

    /// Whether the result is or has an `enum` that no key was decoded as, whose case this object's keys may have chosen.
    var choosesCase: Bool {
        let decoded: Set<ObjectIdentifier> = Set(children.values.flatMap(\.types).map { ObjectIdentifier($0) })
        return isEnum || enumProperties.contains { !decoded.contains(ObjectIdentifier($0)) }
    }

    var conduct: Conduct {
        Conduct(types: types.map { ObjectIdentifier($0) }, asks: asks, children: children.mapValues(\.conduct))
    }

    /// The trace of a value further in, which is begun if there is none.
    package func entering(_ path: [String]) -> ModelTrace {
        path.reduce(self) { trace, word in
            let child: ModelTrace = trace.children[word] ?? ModelTrace()
            trace.children[word] = child
            return child
        }
    }

    func descendant(at path: some Sequence<String>) -> ModelTrace? { path.reduce(Optional(self)) { $0?.children[$1] } }

    /// How many leaves of this result `other` lacks.
    func loss(in other: ModelTrace) -> Int { places.reduce(0) { $0 + max(0, $1.value - (other.places[$1.key] ?? 0)) } }

    /// Whether the result holds a text as it was sent.
    func keeps(_ text: String) -> Bool { leaves.contains { $0.text == text } }

    /// What the model calls a key of the payload, which a key strategy respells. Nil if that cannot be told.
    func spelling(of key: String) -> String? {
        guard let present, !present.contains(key) else { return present == nil ? nil : key }
        let folded: [UInt8] = Spelling.fold(key)
        let matches: Set<String> = present.filter { Spelling.fold($0) == folded }
        return matches.count == 1 ? matches.first : nil
    }
}

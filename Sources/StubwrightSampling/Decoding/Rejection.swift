import StubwrightDocument

/// Why a model or a parser refused a payload, as far as it says.
package struct Rejection: Hashable, Sendable {
    package enum Kind: Hashable, Sendable {
        case missingKey(String)
        case wrongType
        /// The path ends in a key that a dictionary has no value of its key type for.
        case wrongKey
        case other
    }

    package let kind: Kind
    /// Keys as the model spells them, and positions. For a missing key, to the object that lacks it.
    package let path: [String]
    package let text: String

    package init(_ kind: Kind = .other, at path: [String] = [], text: String) {
        self.kind = kind
        self.path = path
        self.text = text
    }

    var isLocated: Bool { kind != .other || !path.isEmpty }

    /// The keys that lead to the error, folded, since a key strategy respells them.
    var place: [[UInt8]] {
        guard case .missingKey(let key) = kind else { return path.map(Spelling.fold) }
        return (path + [key]).map(Spelling.fold)
    }
}

/// The keys that a model met in one object of a payload, and those that it asked for.
package struct KeyUse: Sendable {
    package let path: [String]
    package let present: [String]
    package var asked: [String] = []

    package init(path: [String], present: [String]) {
        self.path = path
        self.present = present
    }
}

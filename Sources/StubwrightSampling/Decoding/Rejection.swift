import StubwrightDocument

/// Why a model or a parser refused a payload, as far as it says.
package struct Rejection: Hashable, Sendable {
    package enum Kind: Hashable, Sendable {
        case missingKey(String)
        case wrongType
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

    /// Folded, since a key strategy respells keys.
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

/// A value in a payload, and the way to it.
struct Site {
    /// Without branches.
    var steps: [Step] = []
    /// With the branch taken at each value on the way, this one's excepted.
    var route: [Step] = []
    let value: Specimen

    var branches: [Step] { value.shape.chosen.map { .branch($0.branch) } }

    var children: [Site] {
        value.children.map { Site(steps: steps + [$0.step], route: route + branches + [$0.step], value: $0.value) }
    }

    /// Each container comes after its parts. Of equal items, only the first is listed.
    var subtree: [Site] {
        var seen: Set<JSON> = []
        return children.filter { value.isObject || seen.insert($0.value.json).inserted }.flatMap(\.subtree) + [self]
    }

    /// This site and those that a model's path leads through, as far as it can be followed.
    func trail(along path: [String]) -> [Site] {
        var trail: [Site] = [self]
        for word in path {
            let children: [Site] = trail[trail.count - 1].children
            guard
                let next = children.first(where: { $0.steps.last?.word == word })
                    ?? children.first(where: { Spelling.fold($0.steps.last?.word ?? "") == Spelling.fold(word) })
            else { break }
            trail.append(next)
        }
        return trail
    }
}

extension Step {
    var word: String { if case .item(let index) = self { String(index) } else { key ?? "" } }
}

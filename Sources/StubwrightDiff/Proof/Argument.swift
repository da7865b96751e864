import StubwrightDocument
import StubwrightSampling
import StubwrightSchema

/// That the receiver accepts all that the sender may send at some place.
enum Goal: Hashable {
    case schemas(sent: [Schema], received: [Schema], Wire)
    case shapes(sent: Shape, received: Shape, Wire)

    var sides: (sent: [Schema], received: [Schema], wire: Wire) {
        switch self {
        case .schemas(let sent, let received, let wire): (sent, received, wire)
        case .shapes(let sent, let received, let wire): (sent.parts, received.parts, wire)
        }
    }
}

/// Where a contract says something.
struct Place {
    let schema: Node
    /// The keyword or key. Nil where the point is that the schema lacks it.
    var detail: Node?

    init(_ schema: Node, _ detail: Node? = nil) {
        self.schema = schema
        self.detail = detail
    }

    /// At the first of `keywords` that the schema has.
    init(_ schema: Schema, _ keywords: String...) {
        self.init(schema.node, keywords.lazy.compactMap { schema.node[$0] }.first ?? schema.node)
    }

    var node: Node { detail ?? schema }
}

/// The same place on both sides.
struct Places {
    var sent: Place
    var received: Place
}

/// The way from one goal to another that it rests on.
struct Link {
    var steps: [Step] = []
    let goal: Goal
    /// Stands in for a side that has no schema there.
    let places: Places
    /// Whether the validator's verdict on the whole message does not look this far, as into an encrypted value.
    var isHidden: Bool = false
    /// Whether it leads to the keys of a map, and not to a value.
    var isKey: Bool = false
}

/// What a finding says of its subject. A literal is what follows "may now" or "may no longer", as in `"be null"`.
struct Claim: Hashable, ExpressibleByStringInterpolation {
    let sentByOld: String
    let sentByNew: String

    static let optional: Claim = Claim(sentByOld: "is now required", sentByNew: "is now optional")
    static let missing: Claim = Claim(sentByOld: "is new, and required", sentByNew: "is gone, and was required")
    static let undeclared: Claim = Claim(sentByOld: "is new", sentByNew: "is no longer declared")
    static let surplus: Claim = Claim(
        sentByOld: "is no longer allowed", sentByNew: "is new, in an object that allowed no other key")
}

extension Claim {
    init(stringLiteral ability: String) {
        self.init(sentByOld: "may no longer " + ability, sentByNew: "may now " + ability)
    }
}

/// What a sender may do and a receiver is not proved to accept.
struct Gap {
    /// A way to look for a value that shows it.
    struct Probe {
        var steps: [Step] = []
        var aim: Aim
    }

    enum Aim {
        case goal(ValueGoal)
        /// A value of some schemas, along some branches, that fails others.
        case search(of: [Schema], along: [Step] = [], failing: [Schema])
    }

    enum Kind {
        /// The keywords show that such values are admitted, unless something around them rules them out.
        case plain
        /// Two things differ, and which admits more is not known.
        case unproved
        /// It breaks the receiver although the validator passes it, as another cipher does, or a witness would be huge.
        case certain
        /// Not a break: the receiver declares an optional property that the sender does not.
        case dropped
    }

    let claim: Claim
    /// The property that it is about, where `places` are of the object.
    var key: String?
    var places: Places
    var probes: [Probe] = []
    var kind: Kind = .plain
    /// Whether the same branch has other gaps, so that this one is worth reporting only with a witness.
    var isIncidental: Bool = false
}

/// One thing that a goal needs, which any of several links may give.
struct Premise {
    /// The receiver's likeliest match. If nothing else will do, what is wrong with this is reported.
    var link: Link?
    /// Why `link` will not do, whatever lies beyond it.
    var gaps: [Gap] = []
    /// Whether `link` leads to the other version of the same thing, and not just to something that might accept it.
    var isCounterpart: Bool = true
    /// Asked for only once `link` has failed, and each only once the one before it has.
    var fallbacks: () -> AnyIterator<Link> = { AnyIterator { nil } }
}

/// A goal holds if it has no gap, and each of its premises holds.
struct Argument {
    var gaps: [Gap] = []
    var premises: [Premise] = []

    var hasBreaks: Bool { gaps.contains { $0.kind != .dropped } }
}

import StubwrightContract
import StubwrightDocument
import StubwrightSampling
import StubwrightSchema

/// Holds one of the sender's shapes to one of the receiver's, keyword by keyword.
struct ShapeComparison {
    /// The most characters or items that one value of a witness has.
    static let largestWitness: Int = 100_000

    let prover: Prover
    let sent: Shape
    let received: Shape
    let wire: Wire
    /// The schemas as a whole.
    let whole: Places
    private(set) var argument: Argument = Argument()

    var sender: Side { prover.sender }
    var receiver: Side { prover.receiver }

    init(prover: Prover, sent: Shape, received: Shape, wire: Wire, around: Places) {
        self.prover = prover
        self.sent = sent
        self.received = received
        self.wire = wire
        whole = Places(
            sent: Place(sent.parts.last?.node ?? around.sent.schema),
            received: Place(received.parts.last?.node ?? around.received.schema))
        guard sent.type != received.type || !prover.likeness.areSame(sent.parts, received.parts) else { return }
        if let list = received.listingPart {
            add("have a value that is not listed", at: Place(list, "enum", "const"), probes: [search(failing: list)])
            return
        }
        switch sent.type {
        case .string: compareStrings()
        case .array: compareArrays()
        case .object: compareObjects()
        default: compareNumbers()
        }
        for part in received.parts { compareLogic(of: part) }
        compareHiddenSchemas()
    }

    /// - Parameter own: the sender's keyword. With none, it is the sender's part that goes with the receiver's.
    mutating func add(
        _ claim: Claim, key: String? = nil, at place: Place, from own: Place? = nil, probes: [Gap.Probe] = [],
        kind: Gap.Kind = .plain
    ) {
        argument.gaps.append(gap(claim, key: key, at: place, from: own, probes: probes, kind: kind))
    }

    func gap(
        _ claim: Claim, key: String? = nil, at place: Place, from own: Place?, probes: [Gap.Probe], kind: Gap.Kind
    )
        -> Gap
    {
        let component: String? = Subject(place.schema).component
        let counterpart: Place? = sent.parts.last { Subject($0.node).component == component }.map { Place($0.node) }
        return Gap(
            claim: claim, key: key, places: Places(sent: own ?? counterpart ?? whole.sent, received: place),
            probes: probes,
            kind: kind)
    }

    mutating func require(_ premise: Premise) { argument.premises.append(premise) }

    mutating func compare(_ own: [Schema], _ other: [Schema], at step: Step) {
        if let link = prover.link(own, other, wire.inside(sent.type), by: [step], around: whole) {
            require(Premise(link: link))
        }
    }

    func search(failing part: Schema) -> Gap.Probe { Gap.Probe(aim: .search(of: sent.parts, failing: [part])) }

    /// Where the sender has a keyword.
    func ownPlace(_ keyword: String) -> Place? {
        sent.parts.last { $0.node[keyword] != nil }.map { Place($0, keyword) }
    }

    /// A gap for each end of the receiver's range that the sender's passes.
    /// - Parameter probes: for a value with the given count.
    mutating func compare(
        _ own: CountRange, _ keyword: (Keywords) -> CountRange, named name: String, counting noun: String,
        probes: (_ least: Int, _ most: Int) -> [Gap.Probe]?
    ) {
        let other: CountRange = received.parts.range(keyword)
        if own.least < other.least,
            let part = received.parts.first(where: { keyword($0.keywords).least == other.least }),
            let probes = probes(own.least, min(own.most, other.least - 1))
        {
            let claim: Claim = other.least == 1 ? "be empty" : "have fewer than \(other.least.counted(noun))"
            add(claim, at: Place(part, "min" + name), from: ownPlace("min" + name), probes: probes)
        }
        if own.most > other.most, let part = received.parts.first(where: { keyword($0.keywords).most == other.most }),
            let probes = probes(max(own.least, other.most + 1), own.most)
        {
            let isHuge: Bool = other.most >= Self.largestWitness
            add(
                "have more than \(other.most.counted(noun))", at: Place(part, "max" + name),
                from: ownPlace("max" + name),
                probes: isHuge ? [] : probes, kind: isHuge ? .certain : .plain)
        }
    }

    private mutating func compareHiddenSchemas() {
        let ciphers: [(place: Place, cipher: String)?] = [sent, received].map { shape in
            guard let part = shape.parts.first(where: { $0.keywords.encryption != nil }),
                let declaration = part.node[EncryptedDeclaration.keyword].flatMap({ try? EncryptedDeclaration($0) })
            else { return nil }
            let key: String = declaration.keyName.map { " under the key \($0.quoted)" } ?? ""
            let encoding: String =
                [.jwe, .opaque].contains(declaration.algorithm) ? "" : " in \(declaration.encoding.rawValue)"
            return (Place(part, EncryptedDeclaration.keyword), declaration.algorithm.rawValue + encoding + key)
        }
        guard ciphers[0]?.cipher == ciphers[1]?.cipher else {
            return add(
                Claim(
                    stringLiteral: ciphers[0].map { "be encrypted with \($0.cipher)" } ?? "be sent without encryption"),
                at: ciphers[1]?.place ?? whole.received, from: ciphers[0]?.place,
                probes: [Gap.Probe(aim: .goal(.type(.string)))], kind: .certain)
        }
        for part in received.parts {
            for (name, node) in part.hiddenSchemas {
                let own: [Schema] = sent.parts.flatMap { part in
                    part.hiddenSchemas.filter { $0.name == name }.map { part.neighbor(at: $0.node) }
                }
                guard var link = prover.link(own, [part.neighbor(at: node)], .json, around: whole) else { continue }
                link.isHidden = true
                require(Premise(link: link))
            }
        }
    }
}

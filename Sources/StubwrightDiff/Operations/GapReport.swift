import StubwrightContract
import StubwrightDocument

/// Words a gap as a change from the old version to the new.
struct GapReport {
    /// A note shows no more of a witness than this.
    private static let longestExample: Int = 240

    let gap: Gap
    let isSentByOld: Bool
    /// Of those that it reaches.
    let nearest: MessagePart
    let operations: OperationSet

    private var old: Place { isSentByOld ? gap.places.sent : gap.places.received }
    private var new: Place { isSentByOld ? gap.places.received : gap.places.sent }

    /// A keyword that the sender lacks is lacking in each schema that includes the component, and is still one cause.
    var cause: ChangeLog.Cause {
        ChangeLog.Cause(
            label: "\(isSentByOld) \(nearest.isSentByClient) \(predicate) \(gap.key ?? "")",
            nodes: [gap.places.sent.detail, gap.places.received.node])
    }

    /// A property that is new in both directions is one harmless change.
    var harmlessCause: ChangeLog.Cause {
        gap.kind == .dropped ? ChangeLog.Cause(label: "declared", nodes: [gap.places.received.node]) : cause
    }

    var covered: Change { change(nil, suffix: ", but another branch accepts that") }
    var coveredCause: ChangeLog.Cause { ChangeLog.Cause(label: "covered " + cause.label, nodes: cause.nodes) }

    var predicate: String { isSentByOld ? gap.claim.sentByOld : gap.claim.sentByNew }

    /// The break that the keywords show, where the limit on large witnesses leaves it without one.
    var unshown: Change {
        var change: Change = change(nearest.rule)
        change.notes = [
            Note(
                "no payload was sought, since this message has had \(WitnessSearch.mostLarge) large ones, which is the limit"
            )
        ]
        return change
    }

    func breaking(witness found: (part: MessagePart, witness: WitnessSearch.Witness)?, hasSkippedPairs: Bool) -> Change
    {
        guard let (part, witness) = found else {
            guard gap.kind != .certain else { return change(nearest.rule) }
            var change: Change = change(.undecidedChange)
            change.notes = [Note("there is neither a payload that shows this nor a proof that it is harmless")]
            if hasSkippedPairs {
                change.notes.append(
                    Note(
                        "this may be because a union has more than \(Candidates.mostPairs) pairs of branches to compare, which is the limit"
                    ))
            }
            return change
        }
        var change: Change = change(part.rule, in: part)
        let text: String = witness.value.text()
        let shown: String = text.count > Self.longestExample ? text.prefix(Self.longestExample) + "…" : text
        let subject: String =
            witness.isWhole
            ? "\(part.title) of \(part.pair.new.title)" : "a value inside \(part.title) of \(part.pair.new.title)"
        change.notes = [
            Note("\(isSentByOld ? "the new version refuses" : "the old version refuses") this as \(subject): \(shown)")
        ]
        change.secrets = witness.secrets
        guard witness.isWhole, let body = part.body else { return change }
        var json: JSON = [
            "operation": .string(part.pair.sharedName), "part": body == .request ? "request" : "response",
            "status": .null,
        ]
        if case .response(let key) = body {
            json["status"] = key == .exact(key.status ?? 0) ? JSON(key.status ?? 0) : .string(key.text)
        }
        json["mediaType"] = part.mediaType.map { .string($0.text) }
        json["body"] = witness.value
        change.witness = json
        return change
    }

    func change(_ rule: Rule?, in shown: MessagePart? = nil, suffix: String = "") -> Change {
        let part: MessagePart = shown ?? nearest
        let subject = Subject(new.schema)
        let isInline: Bool =
            subject.component == nil || (subject.isFile && new.schema.location.path == part.pair.new.location.path)
        let keys: [String] = (isInline ? [] : [subject.component ?? ""]) + subject.keys + [gap.key].compactMap { $0 }
        let name: String = keys.joined(separator: ".")
        return Change(
            rule: rule,
            wording: { [predicate] operation in
                let whole: String = part.title + (operation.map { " of \($0)" } ?? "")
                return (rule == .undecidedChange ? "cannot tell whether " : "")
                    + (!isInline ? name : keys.isEmpty ? whole : "\(name) in \(whole)") + " " + predicate + suffix
            }, old: old.node, new: new.node, operations: operations)
    }
}

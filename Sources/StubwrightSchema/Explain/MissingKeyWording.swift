import StubwrightDocument

/// The words for a missing key, and for several of one object at once. Each key is a finding of its own, so that a
/// baseline can tell them apart; a report for people joins them.
package enum MissingKeyWording {
    private static let lack: String = " has no "
    private static let demand: String = " requires it here"
    private static let allowance: String = "; it may be null, but not absent"
    private static let slip: String = " a misspelling of it?"

    static func message(_ subject: String, lacks key: String) -> String { subject + lack + key.quoted }

    static func note(requiredBy owner: String, isNullable: Bool) -> String {
        owner + demand + (isNullable ? allowance : "")
    }

    static func note(resembling key: Node) -> String { "is \(key.brief)" + slip }

    /// The words before the key. Nil for any other finding, or one that a contract has reworded. It reads the message
    /// and not the finding's subject, since only the message has been masked.
    /// - Parameter likely: a neighbour's lead, which spares the search if it is this one's too.
    package static func lead(of finding: Finding, likely: String? = nil) -> String? {
        guard finding.rule == .required, finding.message.hasSuffix("\"") else { return nil }
        if let likely, finding.message.hasPrefix(likely + "\"") { return likely }
        let bytes: [UInt8] = Array(finding.message.utf8)
        return bytes.firstOffset(of: Array((lack + "\"").utf8)).map {
            String(decoding: bytes[..<($0 + lack.utf8.count)], as: UTF8.self)
        }
    }

    /// One finding for masked ones that have the same `lead`. It names `most` keys, and counts the rest.
    package static func joining(_ findings: [Finding], most: Int) -> Finding {
        let shared: String = lead(of: findings[0]) ?? ""
        let keys: [String] = findings.map { String(Substring($0.message.utf8.dropFirst(shared.utf8.count))) }
        var notes: [Note] = []
        var keysByNote: [String: [String]] = [:]
        for (finding, key) in zip(findings, keys) {
            for note in finding.notes {
                if keysByNote[note.message] == nil { notes.append(note) }
                keysByNote[note.message, default: []].append(key)
            }
        }
        var joined: Finding = findings[0]
        joined.message = shared + keys.listed("or", most: most)
        joined.cause = findings.map { $0.cause ?? "" }.joined(separator: "\0")
        joined.notes = notes.map { note in
            let own: [String] = keysByNote[note.message] ?? []
            let names: String = own.count == keys.count ? "them" : own.listed("and", most: most)
            let text: String = note.message.replacing(each: demand, with: " requires \(names) here")
                .replacing(each: slip, with: " a misspelling of \(own.listed("or", most: most))?")
                .replacing(each: allowance, with: own.count > 1 ? "; they may be null, but not absent" : allowance)
            return Note(text, at: note.location)
        }
        return joined
    }
}

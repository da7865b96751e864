import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// Says what is secret, for everything that is printed or saved.
///
/// A value is secret by the contract (`SecretMarks`), by name (`SecretName`), by shape (`TokenShape`), or because it was
/// secret somewhere else (`KnownSecrets`). Nothing asks until there is something to print or save.
package struct SecretPolicy: Sendable {
    /// The folded names under which API keys travel.
    private var credentialNames: Set<[UInt8]>
    var known: KnownSecrets = KnownSecrets()

    package init(credentialNames: [String] = []) {
        self.credentialNames = Set(credentialNames.map { SecretName.folded($0.utf8) })
    }

    /// Knows the names of these contracts' API keys.
    package init(_ contracts: Contract...) { self.init(contracts: contracts) }

    package init(contracts: [Contract]) {
        let names: [Set<[UInt8]>] = contracts.map { Security($0).policy.credentialNames }
        credentialNames = names.dropFirst().reduce(names.first ?? []) { $0.union($1) }
    }

    /// Takes a value that the user gave as a credential.
    package mutating func learn(credential: String) { known.insert([Array(credential.utf8)], isVouched: true) }

    /// Takes the secrets of a message, so that they are found wherever else they stand.
    package mutating func learn(from evidence: Evidence) {
        learn(evidence.parts.flatMap(\.values))
    }

    package mutating func learn(from evidence: [Evidence]) {
        learn(evidence.parallelMap { $0.parts }.joined().flatMap(\.values))
    }

    /// Takes what a live answer has in the places that were redacted by hand in its fixture.
    package mutating func learn(from answer: Body, redactedIn saved: Body) {
        guard let text = try? answer.source.decoded() else { return }
        learn(HandRedactions(in: saved, of: text).secrets.flatMap(\.spreading))
    }

    mutating func learn(_ values: [[UInt8]]) {
        known.insert(values)
    }

    /// This policy with the secrets of one more message. Unlike a copy that learns them, it copies none of the others.
    func knowing(_ values: [[UInt8]]) -> SecretPolicy {
        var informed: SecretPolicy = self
        informed.known = known.adding(values)
        return informed
    }

    /// Whether a header, a parameter or a field of this name is secret, whatever it holds.
    package func isSecret(name: String) -> Bool { search().naming(of: name, isInQuery: true).suspicion == .always }

    /// Whether a parameter of this name is secret with this value.
    package func isSecret(name: String, value: String) -> Bool {
        var search: SecretSearch = search()
        let naming: Naming = search.naming(of: name, isInQuery: true)
        return value.withUTF8Bytes { !search.secrets(inValue: $0, naming).isEmpty }
    }

    /// Whether a key or a name is really data with a secret in it.
    package func holdsSecret(key: UnsafeBytes) -> Bool {
        var search: SecretSearch = search()
        search.reach = .nowhere
        return !search.secrets(inText: key).isEmpty
    }

    /// The tool's own words, with `***` for any token, known value or credential of a link that they quote.
    package func masking(_ message: String) -> String {
        var search: SecretSearch = search(scope: .message)
        return search.masking(message)
    }

    /// A URL's path as a message shows it.
    package func shownPath(of url: URLParts) -> String {
        var search: SecretSearch = search()
        let secrets = OffsetSet(search.secrets(in: url, path: []).map(\.hidden))
        return url.shownPath { secrets.overlaps($0.range) ? Placeholder.mask : $0.shownSegment }
    }

    /// A server's URL without its user, password and query, none of which routing reads, and with a variable in the
    /// place of any token in its path.
    package static func withoutSecrets(server url: String) -> String {
        let start: Int = Array(url.utf8).firstOffset(of: Array("//".utf8)).map { $0 + 2 } ?? 0
        let login: Range<Int>? = url.withUTF8Bytes { bytes in
            LinkReader.endOfLogin(in: bytes[start...]).map { start..<$0 + 1 }
        }
        let address = String(decoding: Array(url.utf8).replacing(login.map { [($0, [])] } ?? []), as: UTF8.self)
        return address.split(atFirst: "#").before.split(atFirst: "?").before.withUTF8Bytes { bytes in
            let tokens = OffsetSet(TokenShape.secrets(in: bytes).redactable.map(\.range))
            return String(decoding: tokens.replacing(in: bytes, with: "{secret}"), as: UTF8.self)
        }
    }

    /// The keys and values of a document that have a secret in them.
    package func holders(in root: Node) -> Set<Node> {
        var search: SecretSearch = search()
        return Set(search.holders(in: root, nil).map(\.node))
    }

    func search(scope: SecretSearch.Scope = .data) -> SecretSearch {
        var search = SecretSearch(
            known: known, names: NameTable(credentials: credentialNames, marked: []), validator: nil)
        search.scope = scope
        search.reach = scope == .message ? .quoted : .word
        return search
    }

    /// Runs a search that knows what the schemas mark. A marked parameter counts only for a head.
    func search<Output>(marks: SecretMarks, isHead: Bool = false, _ body: (inout SecretSearch) -> Output) -> Output {
        guard let validators = marks.validators else {
            var search: SecretSearch = search()
            return body(&search)
        }
        return validators.lend { validator in
            var marked: [[UInt8]] = (marks.own + marks.others).flatMap { validator.secretNames(near: $0) }
            for (name, schema) in isHead ? marks.parameters : [] {
                let outline: SchemaOutline = validator.outline(at: schema)
                if outline.isSecret || outline.item(at: 0).isSecret { marked.append(Array(name.utf8)) }
            }
            let names = NameTable(credentials: credentialNames, marked: Set(marked.map(SecretName.folded)))
            var search = SecretSearch(known: known, names: names, validator: validator)
            return body(&search)
        }
    }
}

extension SecretSearch {
    mutating func masking(_ message: String) -> String {
        message.withUTF8Bytes { bytes in
            let found: [Secret] = secrets(inText: bytes)
            guard !found.isEmpty else { return message }
            return String(
                decoding: OffsetSet(found.map(\.hidden)).replacing(in: bytes, with: Placeholder.mask), as: UTF8.self)
        }
    }
}

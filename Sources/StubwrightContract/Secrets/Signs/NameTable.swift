import StubwrightDocument
import StubwrightHTTP

/// The names of one search, each classified once.
final class NameTable {
    private static let mostKept: Int = 20_000

    private let credentials: Set<[UInt8]>
    private var marked: Set<[UInt8]>
    /// By fingerprint, for names in a query and elsewhere.
    private var classified: [UInt64: SecretName] = [:]

    /// Both sets hold folded names: those under which API keys travel, and those that the contract marks.
    init(credentials: Set<[UInt8]>, marked: Set<[UInt8]>) {
        self.credentials = credentials
        self.marked = marked
    }

    var markedCount: Int { marked.count }

    /// Makes a name secret, as that of a GraphQL variable that is passed as a password.
    func mark(_ name: Slice<UnsafeBytes>) {
        if marked.insert(SecretName.folded(name)).inserted { classified = [:] }
    }

    /// A header and a cookie count as `isInQuery` too: those are the places where API keys travel.
    subscript(name: Slice<UnsafeBytes>, isInQuery isInQuery: Bool = false) -> SecretName {
        let text = UnsafeBytes(rebasing: name.suffix(128))
        let key: UInt64 = isInQuery ? ~text.fingerprint : text.fingerprint
        if let known = classified[key] { return known }
        // So many names are the keys of a map, which do not come again.
        let isKept: Bool = classified.count < Self.mostKept
        var found: SecretName =
            isKept ? Self.classify(text.string, isInQuery: isInQuery) : SecretName(text.string, isInQuery: isInQuery)
        let folded: [UInt8] = SecretName.folded(text)
        if credentials.contains(folded) { found.suspicion = max(found.suspicion, isInQuery ? .always : .ifRandom) }
        found.isMarked = marked.contains(folded)
        if isKept { classified[key] = found }
        return found
    }

    /// What names are by themselves. A server makes many small searches, which all meet the same few.
    private static let recent: Locked<[[String: SecretName]]> = Locked([[:], [:]])

    private static func classify(_ name: String, isInQuery: Bool) -> SecretName {
        let place: Int = isInQuery ? 1 : 0
        if let known = recent.withLock({ $0[place][name] }) { return known }
        let found = SecretName(name, isInQuery: isInQuery)
        recent.withLock { tables in
            if tables[place].count >= 2048 { tables[place] = [:] }
            tables[place][name] = found
        }
        return found
    }

    /// For a name of several steps, such as `user[password]` or `db.credentials.main`.
    func naming(ofPath name: Slice<UnsafeBytes>, under parent: Naming = Naming(), isInQuery: Bool = false) -> Naming {
        let whole: Naming = parent.child(self[name, isInQuery: isInQuery])
        guard name.contains(where: { $0 == "[" || $0 == "." || $0 == ":" }) else { return whole }
        let stepwise: Naming = name.split { $0.isAny(of: "[].:") }.reduce(parent) {
            $1.allSatisfy(\.isASCIIDigit) ? $0.item : $0.child(self[$1, isInQuery: isInQuery])
        }
        return stepwise.isMarked || stepwise.suspicion > whole.suspicion ? stepwise : whole
    }

    /// What a label's text makes of the value beside it. Nil unless the text is a secret name, and no sentence.
    func naming(labelled text: Slice<UnsafeBytes>, under parent: Naming = Naming()) -> Naming? {
        guard text.count <= 64, text.filter({ $0 == " " }).count < 3,
            text.allSatisfy({ AssignmentReader.isNamePart($0) || $0.isAny(of: " /:#") })
        else { return nil }
        let name: SecretName = self[text, isInQuery: true]
        return name.suspicion >= .ifRandom || name.isMarked ? parent.labelled(name) : nil
    }
}

/// Names the fields of a form in turn, where one may be the label of the next: `name=password&value=…`.
struct FieldPairs {
    private let names: NameTable
    private var label: Naming?

    init(names: NameTable) { self.names = names }

    mutating func naming(
        of name: String, holding value: SourceSlice, _ escaping: Escaping, under parent: Naming, isInQuery: Bool
    ) -> Naming {
        name.withUTF8Bytes { name in
            let role: SecretName.Role = names[name[...]].role
            let naming: Naming =
                (role == .value ? label : nil) ?? names.naming(ofPath: name[...], under: parent, isInQuery: isInQuery)
            label =
                role == .label
                ? value.decoded(escaping).withUnsafeBufferPointer { names.naming(labelled: $0[...]) } : nil
            return naming
        }
    }
}

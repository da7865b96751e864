package enum Severity: String, Sendable {
    case error, warning, off
}

/// A place in a file, or a whole file. Lines and columns are worked out only when a finding is printed.
package struct Location: Sendable {
    package let path: String
    package let source: Source?
    package let offset: Int

    package init(path: String, source: Source? = nil, offset: Int = 0) {
        self.path = path
        self.source = source
        self.offset = offset
    }

    package var position: Position { source?.position(at: offset) ?? Position() }
}

extension Location: Hashable {
    package static func == (left: Location, right: Location) -> Bool {
        left.offset == right.offset && left.path == right.path
    }

    package func hash(into hasher: inout Hasher) {
        hasher.combine(path)
        hasher.combine(offset)
    }
}

/// The other side of a finding, or a hint.
package struct Note: Hashable, Sendable {
    package var message: String
    package var location: Location?

    package init(_ message: String, at location: Location? = nil) {
        self.message = message
        self.location = location
    }
}

/// One fault, as data. Thrown where the fault stops the work at hand.
package struct Finding: Error, Hashable, Sendable {
    package var rule: Rule
    package var severity: Severity
    package var message: String
    /// Nil only where no file is at fault, as with a mistyped flag.
    package var location: Location?
    /// A JSON Pointer to the offending value; for a missing or unexpected property, to the object that holds it.
    package var pointer: String?
    package var notes: [Note]
    /// Equal for findings that repeat one fault, such as the same property missing from 500 items.
    package var cause: String?
    /// How many later findings of the same rule and cause were only counted, and have this one to stand for them.
    package var repeats: Int = 0
    /// What tells this fault from another of the same rule at the same pointer, such as the key that is missing.
    /// It may hold a secret even after masking, so nothing prints it.
    package private(set) var subject: String?
    /// Set on a fault in how a contract declares encryption, which is an error even where no payload reaches it.
    package private(set) var isAboutEncryption: Bool = false
    package var disclosure: Disclosure = Disclosure()
    /// Set on a change between two versions of a contract.
    package var impact: Impact?

    package init(
        _ rule: Rule, _ message: String, at location: Location?, severity: Severity? = nil, pointer: String? = nil,
        notes: [Note] = [], cause: String? = nil
    ) {
        self.rule = rule
        self.severity = severity ?? rule.defaultSeverity
        self.message = message
        self.location = location
        self.pointer = pointer
        self.notes = notes
        self.cause = cause
    }

    package init(_ rule: Rule, _ message: String, at node: Node, severity: Severity? = nil, notes: [Note] = []) {
        self.init(rule, message, at: node.location, severity: severity, pointer: node.pointer, notes: notes)
    }

    /// Whether something could not be checked at all, as opposed to checked and found wrong.
    package var isFatal: Bool { severity == .error && rule.preventsChecking }

    package func with(severity: Severity) -> Finding {
        var copy: Finding = self
        copy.severity = severity
        return copy
    }

    package func with(subject: String) -> Finding {
        var copy: Finding = self
        copy.subject = subject
        return copy
    }

    package var aboutEncryption: Finding {
        var copy: Finding = self
        copy.isAboutEncryption = true
        return copy
    }

    /// With its own place and those of its notes changed alike.
    package func moving(_ move: (Location) -> Location) -> Finding {
        var copy: Finding = self
        copy.location = location.map(move)
        copy.notes = notes.map { Note($0.message, at: $0.location.map(move)) }
        return copy
    }

    package func noting(_ note: Note) -> Finding {
        var copy: Finding = self
        copy.notes.append(note)
        return copy
    }
}

extension Array where Element == Finding {
    /// Unlike that of a sequence, this is compiled for its type.
    package var hasErrors: Bool { contains { $0.severity == .error } }
}

extension Sequence where Element == Finding {
    /// How many findings these are, with their `repeats`.
    package var total: Int { reduce(0) { $0 + 1 + $1.repeats } }

    package var hasErrors: Bool { contains { $0.severity == .error } }
}

import StubwrightDocument
import StubwrightHTTP
import StubwrightResponder

/// What a test has changed in a fixture. A fixture may have faults that the baseline accepts, and those are not the
/// test's.
struct EditHistory: Sendable {
    /// A change to the body, by the steps of a JSON Pointer.
    enum Change: Sendable {
        /// Set or removed a value, and moved no other.
        case wrote([String])
        case inserted(Int, into: [String])
        case removed(Int, from: [String])
    }

    /// What is the same for one fault before and after the changes.
    private struct Identity: Hashable {
        let rule: Rule
        let cause: String?
        let subject: String?
        /// In the original body.
        let path: [String]?
        let words: String
    }

    let original: CannedResponse
    var changes: [Change] = []

    /// Those of the faults of `edited` that are not among the original's.
    func faultsBroughtIn(_ faults: [Finding], in edited: CannedResponse, beside originals: [Finding]) -> [Finding] {
        guard !originals.isEmpty else { return faults }
        let before: Node? = try? Body(bytes: original.body).json().root
        let after: Node? = try? Body(bytes: edited.body).json().root
        var known: [Identity: Int] = Dictionary(
            originals.map { (Self.identity(of: $0, at: $0.bodyPath), 1) }, uniquingKeysWith: +)
        let missingKeys: [[String]?: [Finding]] = Dictionary(
            grouping: originals.filter { $0.rule == .required }, by: \.bodyPath)
        return faults.filter { fault in
            guard !fault.isFatal else { return true }
            var path: [String]? = fault.bodyPath
            if let present = path {
                guard let (former, isWritten) = formerPlace(of: present) else { return true }
                path = former
                if isWritten {
                    guard let old = before?.node(at: JSONPointer.text(of: former)),
                        after?.node(at: JSONPointer.text(of: present))?.isSameValue(as: old) == true
                    else { return true }
                }
            }
            let identity: Identity = Self.identity(of: fault, at: path)
            known[identity, default: 0] -= 1
            return known[identity, default: 0] < 0 && !missingKeys[path, default: []].contains { $0.mentions(fault) }
        }
    }

    /// Where a value of the edited body was in the original, and whether the test wrote it. Nil for a new item.
    private func formerPlace(of present: [String]) -> (path: [String], isWritten: Bool)? {
        var path: [String] = present
        var isWritten = false
        func position(in array: [String]) -> Int? {
            path.count > array.count && path.starts(with: array) ? Int(path[array.count]) : nil
        }
        for change in changes.reversed() {
            switch change {
            case .wrote(let steps): isWritten = isWritten || path.starts(with: steps)
            case .inserted(let index, let array):
                guard let position = position(in: array), position >= index else { continue }
                guard position > index else { return nil }
                path[array.count] = String(position - 1)
            case .removed(let index, let array):
                guard let position = position(in: array), position >= index else { continue }
                path[array.count] = String(position + 1)
            }
        }
        return (path, isWritten)
    }

    private static func identity(of fault: Finding, at path: [String]?) -> Identity {
        Identity(
            rule: fault.rule, cause: fault.cause, subject: fault.subject, path: path,
            words: path == nil ? fault.message + fault.headLine : withoutCounts(fault.message))
    }

    /// A message without the digits outside its quotes. They are positions and counts, which move with any item.
    private static func withoutCounts(_ message: String) -> String {
        message.split(atEach: "\"").enumerated().map { $0 % 2 == 1 ? $1 : $1.filter { !$0.isNumber } }.joined()
    }
}

extension Finding {
    private var isInHead: Bool { location?.path == "response" }

    /// The steps to the value at fault, if that is in the body.
    fileprivate var bodyPath: [String]? { isInHead ? nil : pointer.flatMap(JSONPointer.steps) }

    /// The rest of the header at fault, since a message may not tell one wrong value from another.
    fileprivate var headLine: String {
        guard isInHead, let location, let bytes = location.source?.bytes else { return "" }
        return String(decoding: bytes.dropFirst(location.offset).prefix { $0 != 0x0A }, as: UTF8.self)
    }

    /// Whether this missing key was reported with the unknown key of `other` as its misspelling, in place of `other`.
    fileprivate func mentions(_ other: Finding) -> Bool {
        guard [.additionalProperties, .undeclaredProperty].contains(other.rule),
            let key = other.disclosure.quotes.first?.words
        else { return false }
        return notes.contains { $0.location?.source === location?.source && $0.message.contains(substring: key) }
    }
}

import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// Names and redacts the bodies of the calls to one contract, and the response headers that it declares.
package struct FixturePlan {
    package struct File: Sendable {
        package let operation: APIOperation
        /// `<status>[.<name>].<ext>`
        package let name: String
        package let content: Redactor.Outcome
        package let part: BodyPart
        package let mediaType: MediaType?
    }

    package private(set) var files: [File] = []
    /// One for each body that could not become a fixture.
    package private(set) var findings: [Finding] = []

    private let checker: ContractChecker
    private let redactor: Redactor
    private let name: String?
    private let indent: Int
    /// By operation, since two of its fixtures with one name would be one member in generated code.
    private var names: [String: Set<String>] = [:]
    private var bodies: [String: Set<[UInt8]>] = [:]
    /// The bodies that have a file with no name.
    private var plain: Set<String> = []

    /// A `name` goes into every file's name.
    package init(checker: ContractChecker, redactor: Redactor, name: String?, indent: Int) {
        self.checker = checker
        self.redactor = redactor
        self.name = name
        self.indent = indent
    }

    /// Takes a file that is there already, so that neither its name nor its content is planned again.
    package mutating func keep(_ bytes: [UInt8], named name: String?, as part: BodyPart, of operation: APIOperation) {
        let slot = "\(operation.identifier)/\(part.fileStem)"
        bodies[slot, default: []].insert(bytes)
        if let name { names[operation.identifier, default: []].insert(name.lowercased()) } else { plain.insert(slot) }
    }

    package mutating func add(_ call: Capture.Call, to operation: APIOperation) {
        for (part, recorded) in [(BodyPart.request, call.request.body), (call.part, call.response.body)] {
            do throws(Finding) {
                guard recorded != .notCaptured else { throw .notSaved("the capture does not hold it") }
                if let body = call.body(part) {
                    try add(body, as: part, of: operation, from: call)
                } else if part != .request {
                    addWithoutBody(call, to: operation)
                }
            } catch {
                findings.append(
                    call.finding(.notSaved, "\(part.phrase(of: operation)) was not saved: \(error.message)"))
            }
        }
    }

    private mutating func add(_ body: Body, as part: BodyPart, of operation: APIOperation, from call: Capture.Call)
        throws(Finding)
    {
        guard let fileExtension = body.mediaType?.fileExtension else {
            throw .notSaved("no file extension stands for \(body.mediaType?.essence.quoted ?? "its type")")
        }
        if part == .request, call.response.status >= 400,
            checker.options.rules.refuses(checker.findings(for: body, as: part, of: operation).filter { !$0.isFatal })
        {
            throw .notSaved("it breaks the contract, and the server refused it with \(call.response.status)")
        }
        let content: Redactor.Outcome = try redactor.fixture(
            from: body, as: part, of: operation, checker: checker, indent: indent)
        guard let stem = stem(for: content.bytes, as: part, of: operation, from: call) else { return }
        files.append(
            File(
                operation: operation, name: "\(stem).\(fileExtension)", content: content, part: part,
                mediaType: body.mediaType))
        if part != .request, let headers = headers(of: call, to: operation) {
            add(headers: headers, named: stem, as: part, of: operation)
        }
    }

    /// A response that is meant to have no body gets an empty fixture only to carry its headers, such as `Location`.
    private mutating func addWithoutBody(_ call: Capture.Call, to operation: APIOperation) {
        guard (try? checker.contract.body(call.part, of: operation))?.contents.isEmpty == true,
            let headers = headers(of: call, to: operation),
            let stem = stem(for: [], as: call.part, of: operation, from: call)
        else { return }
        files.append(
            File(
                operation: operation, name: "\(stem).json", content: Redactor.Outcome(bytes: []), part: call.part,
                mediaType: .json))
        add(headers: headers, named: stem, as: call.part, of: operation)
    }

    /// Nil if the response has none that the contract declares.
    private mutating func headers(of call: Capture.Call, to operation: APIOperation) -> Redactor.Outcome? {
        let (content, dropped): (Redactor.Outcome, [String]) = redactor.headerFile(
            from: call.response, of: operation, checker: checker)
        findings += dropped.map {
            call.finding(
                .notSaved,
                "the header \($0.quoted) of \(call.part.phrase(of: operation)) was not saved: "
                    + "no stand-in for its secrets satisfies the contract")
        }
        return content.bytes.isEmpty ? nil : content
    }

    private mutating func add(
        headers: Redactor.Outcome, named stem: String, as part: BodyPart, of operation: APIOperation
    ) {
        files.append(
            File(
                operation: operation, name: "\(stem).\(HeaderFile.fileExtension)", content: headers, part: part,
                mediaType: MediaType("text/plain")))
    }

    /// Takes a name for a body, without its extension. Nil for one that has a file already.
    private mutating func stem(
        for bytes: [UInt8], as part: BodyPart, of operation: APIOperation, from call: Capture.Call
    ) -> String? {
        let head: String = part.fileStem
        let slot = "\(operation.identifier)/\(head)"
        guard bodies[slot, default: []].insert(bytes).inserted else { return nil }
        let isFirst: Bool = plain.insert(slot).inserted
        var middle = ""
        if !isFirst || name != nil {
            let status: String? = part == .request ? "request" : head == "200" ? nil : "status-\(head)"
            let words: [String] = [name, status, isFirst ? nil : label(of: call, for: operation)].compactMap { $0 }
            middle =
                "." + names[operation.identifier, default: []].claim([words.joined(separator: "-")], separator: "-")
        }
        return head + middle
    }

    /// What sets a call apart, such as `user-97` or `page-2`. Only a small number is sure to be no secret.
    private func label(of call: Capture.Call, for operation: APIOperation) -> String {
        let variables: [(name: String, value: String)] = zip(
            operation.plainPath.split(atEach: "/").reversed(), call.url.path.split(atEach: "/").reversed()
        ).filter { $0.0.hasPrefix("{") }.map { ($0, $1) }
        for (name, value) in variables + call.url.queryItems where !redactor.policy.isSecret(name: name, value: value) {
            let words: [String] = Words.split(name)
            guard let number = Int(value), (0..<100_000).contains(number), name.count <= 24,
                words.first?.utf8.first?.isASCIILetter == true, !redactor.policy.isSecret(name: name),
                !name.withUTF8Bytes(redactor.policy.holdsSecret(key:))
            else { continue }
            return ((words.count > 1 ? words.filter { $0 != "id" } : words) + [value]).joined(separator: "-")
        }
        return "variant"
    }
}

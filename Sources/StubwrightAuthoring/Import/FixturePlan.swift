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

    /// What makes a response a fixture of its own. Values of headers do not, or each of 100 polls might be one.
    private struct Likeness: Hashable {
        let slot: String
        let body: [UInt8]
        let headerNames: [String]
    }

    package private(set) var files: [File] = []
    /// One for each body that could not become a fixture.
    package private(set) var findings: [Finding] = []

    /// The files of headers that responses with none would have. One that is there is left from another response.
    package private(set) var absentHeaders: [(operation: APIOperation, name: String, body: String?)] = []

    private let isTaken: (_ fileName: String, APIOperation) -> Bool
    private let checker: ContractChecker
    private let redactor: Redactor
    private let name: String?
    private let indent: Int
    /// By operation, since two of its fixtures with one name would be one member in generated code.
    private var names: [String: NamePool] = [:]
    private var keptBodies: [String: Set<[UInt8]>] = [:]
    /// With the headers that are known to differ in a response that was not saved.
    private var planned: [Likeness: (name: String, headers: SteadyHeaders, reported: Set<String>)] = [:]
    /// The bodies that have a file with no name.
    private var plain: Set<String> = []

    /// A `name` goes into every file's name. `isTaken` tells whether a file would get the stub name of another fixture.
    package init(
        checker: ContractChecker, redactor: Redactor, name: String?, indent: Int,
        isTaken: @escaping (_ fileName: String, APIOperation) -> Bool
    ) {
        self.isTaken = isTaken
        self.checker = checker
        self.redactor = redactor
        self.name = name
        self.indent = indent
    }

    /// Takes a file that is there already, so that neither its name nor its content is planned again.
    package mutating func keep(_ bytes: [UInt8], named name: String?, as part: BodyPart, of operation: APIOperation) {
        let slot = "\(operation.identifier)/\(part.fileStem)"
        keptBodies[slot, default: []].insert(bytes)
        if let name {
            names[operation.identifier, default: NamePool()].reserve(name.lowercased())
        } else {
            plain.insert(slot)
        }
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
        let headers: Redactor.Outcome? = part == .request ? nil : self.headers(of: call, to: operation)
        add(content, (body.mediaType, fileExtension), headers: headers, as: part, of: operation, from: call)
    }

    /// A response that is meant to have no body gets an empty fixture only to carry its headers, such as `Location`.
    private mutating func addWithoutBody(_ call: Capture.Call, to operation: APIOperation) {
        guard (try? checker.contract.body(call.part, of: operation))?.contents.isEmpty == true else { return }
        guard let headers = headers(of: call, to: operation) else {
            let stem: String = call.part.fileStem + (name == nil ? "" : "." + words(for: call.part, label: nil))
            return absentHeaders.append((operation, "\(stem).\(HeaderFile.fileExtension)", nil))
        }
        add(Redactor.Outcome(bytes: []), (.json, "json"), headers: headers, as: call.part, of: operation, from: call)
    }

    private mutating func add(
        _ content: Redactor.Outcome, _ type: (mediaType: MediaType?, fileExtension: String), headers: Redactor.Outcome?,
        as part: BodyPart, of operation: APIOperation, from call: Capture.Call
    ) {
        let slot = "\(operation.identifier)/\(part.fileStem)"
        guard keptBodies[slot]?.contains(content.bytes) != true else { return }
        let steady = SteadyHeaders(in: headers?.bytes ?? [])
        let likeness = Likeness(slot: slot, body: content.bytes, headerNames: steady.names)
        if let twin = planned[likeness] {
            let lost: [String] = steady.names(differingFrom: twin.headers).filter { !twin.reported.contains($0) }
            guard !lost.isEmpty else { return }
            planned[likeness]?.reported.formUnion(lost)
            let message: String =
                "the headers of \(part.phrase(of: operation)) were not saved: it has the body of \(twin.name), "
                + "and differs from it in \(lost.map(\.quoted).listed("and"))"
            return findings.append(call.finding(.notSaved, message))
        }
        let stem: String = freeStem(
            for: part, type.fileExtension, of: operation, isPlain: plain.insert(slot).inserted, call)
        let (bodyName, headerName): (String, String) = (
            "\(stem).\(type.fileExtension)", "\(stem).\(HeaderFile.fileExtension)"
        )
        planned[likeness] = (bodyName, steady, [])
        files.append(
            File(operation: operation, name: bodyName, content: content, part: part, mediaType: type.mediaType))
        if let headers {
            files.append(
                File(
                    operation: operation, name: headerName, content: headers, part: part,
                    mediaType: MediaType("text/plain")))
        } else if part != .request {
            absentHeaders.append((operation, headerName, bodyName))
        }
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

    /// Takes a name for a body, without its extension. One that `isPlain` gets no label unless it needs one.
    private mutating func freeStem(
        for part: BodyPart, _ fileExtension: String, of operation: APIOperation, isPlain: Bool, _ call: Capture.Call
    ) -> String {
        let head: String = part.fileStem
        var label: String? = isPlain ? nil : self.label(of: call, for: operation)
        while true {
            var stem: String = head
            if label != nil || name != nil {
                let wanted: String = words(for: part, label: label)
                stem += "." + names[operation.identifier, default: NamePool()].claim([wanted], separator: "-")
            }
            guard isTaken("\(stem).\(fileExtension)", operation) else { return stem }
            label = label ?? self.label(of: call, for: operation)
        }
    }

    /// The middle of a file's name.
    private func words(for part: BodyPart, label: String?) -> String {
        let status: String? = part == .request ? "request" : part.fileStem == "200" ? nil : "status-\(part.fileStem)"
        return [name, status, label].compactMap { $0 }.joined(separator: "-")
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

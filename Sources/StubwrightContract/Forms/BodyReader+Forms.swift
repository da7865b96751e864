import StubwrightDocument
import StubwrightSchema

extension BodyReader {
    func validateForm() throws(Finding) -> [Finding] {
        let form = FormBody(schema: content.schema, layout: content.node, validator: validator)
        return validate(try form.document(urlEncoded: try body.source.decoded(), direction: direction))
    }

    func validateMultipart() throws(Finding) -> [Finding] {
        let read: MultipartBody.Outcome = try MultipartBody.read(by: self)
        let root: Node = read.document.root
        if !read.findings.isEmpty {
            if let schema = content.schema { validator.hideSecrets(in: root, describedBy: schema) }
            hideSecrets(inItemsOf: root, describedBy: content.itemSchema)
        }
        let findings: [Finding] = content.itemSchema == nil ? validate(read.document) : validateSequence(read.document)
        guard body.lacksFiles, findings.hasErrors else { return read.findings + findings }
        return read.findings + excusing(read.emptyFiles, in: read.document, findings)
    }

    /// Puts a warning in the place of the errors that come only from reading a file that was left out as an empty one.
    private func excusing(_ offsets: Set<Int>, in document: Document, _ findings: [Finding]) -> [Finding] {
        let files: [Node] = (0..<document.size).map(document.node(at:)).filter {
            $0.kind == .string && offsets.contains($0.location.offset)
        }
        let own: [String: Node] = Dictionary(files.map { ($0.pointer, $0) }) { first, _ in first }
        let lists: [String: Node] = Dictionary(files.map { ($0.parent?.pointer ?? "", $0) }) { first, _ in first }
        var excused: Set<Node> = []
        return findings.compactMap { finding in
            guard finding.severity == .error, !finding.isFatal, let pointer = finding.pointer,
                let file = own[pointer] ?? (finding.rule == .uniqueItems ? lists[pointer] : nil)
            else { return finding }
            guard excused.insert(file).inserted else { return nil }
            return Finding(
                .uncheckedBody, "the file at \(file.pointer.quoted) was not captured, so it was not checked", at: file)
        }
    }
}

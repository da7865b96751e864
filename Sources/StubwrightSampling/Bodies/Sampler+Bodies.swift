import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// A covering set as it would be sent.
package typealias CoveringBodies = CoveringSet<(sample: Sample, body: Body)>

extension Sampler {
    /// Those of the covering set that the media type can carry. Throws if that is none.
    func everyCoveringBody(as wanted: MediaType?, limit: Int) throws(Finding)
        -> CoveringBodies
    {
        var set: CoveringSet<Sample> = try coveringSet(limit: limit)
        if events != nil { set = try addingVariedData(to: set, limit: limit) }
        var result = CoveringBodies(samples: [], overflow: set.overflow, omissions: set.omissions)
        var refusals: [(label: String, finding: Finding)] = []
        for sample in set.samples {
            do {
                result.samples.append((sample, try body(of: sample, as: wanted)))
            } catch {
                refusals.append((sample.label, error))
            }
        }
        guard let first = refusals.first else { return result }
        guard !result.samples.isEmpty else { throw first.finding }
        let message =
            "\(refusals.count.counted("sample")) left out, which the media type cannot carry, such as \(first.label.quoted)"
        result.omissions.append(Finding(.samplesCapped, message, at: location))
        return result
    }

    /// The sample in its media type, which is never a wildcard and for a multipart body has the boundary. `wanted`
    /// counts only where the contract declares a wildcard.
    package func body(of sample: Sample, as wanted: MediaType? = nil, indent: Int? = nil) throws(Finding) -> Body {
        let type: MediaType = concreteType(wanted)
        let text: String
        switch (type.format, sample.value) {
        // JSON is YAML too.
        case (.json, _), (.yaml, _): text = sample.value.text(indent: indent)
        case (.jsonSequence, _):
            let separator: String = type.subtype.hasSuffix("json-seq") ? "\u{1E}" : ""
            text = items(in: sample).map { separator + $0.text() + "\n" }.joined()
        case (.eventStream, _) where events != nil || content.mediaType.isWildcard:
            return try checked(stream(of: sample.value), as: type)
        case (.multipart, _) where content.itemSchema != nil || sample.value.type == .array:
            return try form(as: type) { $0.multipart(items(in: sample), boundary: $1) }
        case (.form, .object(let fields)): return try form(as: type) { writer, _ in writer.urlEncoded(fields) }
        case (.multipart, .object(let fields)):
            return try form(as: type) { $0.multipart(fields, boundary: $1, isFile: isFile(field:)) }
        case _ where sample.value.type == .string || type.isGenericText: text = sample.value.plainText
        default:
            guard case .string(let example)? = root.hint.map({ JSON($0) }) else {
                throw Finding(
                    .noSample, "no sample was found for \(subject): a schema cannot be written as \(type.essence)",
                    at: content.node.keyLocation, notes: [Note("an example of it, as a string, would be used")])
            }
            text = example
        }
        return Body(bytes: text.utf8, mediaType: type)
    }

    /// Writes any value, valid or not, as a decoder would be given it. Throws where there is nothing to vary.
    package func decodableForm() throws(Finding) -> (JSON) -> [UInt8] {
        guard root.schemas.contains(where: { $0.node.count > 0 }) else {
            throw Finding(.noSample, "\(subject) has no schema", at: location)
        }
        let type: MediaType = concreteType(nil)
        guard !type.isJSON else { return { Array($0.text().utf8) } }
        _ = try body(of: try onDeepStack { () throws(Finding) in whole(try fullest(), label: "fullest") })
        return { [self] value in
            let sample = Sample(value: value, label: "", path: ValuePath([]), location: location)
            return (try? body(of: sample))?.bytes ?? Array(value.plainText.utf8)
        }
    }

    /// A sample of an `itemSchema` is a sequence of one.
    private func items(in sample: Sample) -> [JSON] {
        if case .array(let all) = sample.value, content.schema != nil { all } else { [sample.value] }
    }

    private func isFile(field name: String) -> Bool {
        let outline: SchemaOutline = solver.validator.outline(of: root.schemas).property(name)
        return (outline.schemas + outline.item(at: 0).schemas).contains(where: \.isFile)
    }

    private func form(as type: MediaType, write: (FormWriter, _ boundary: String) -> String) throws(Finding)
        -> Body
    {
        let boundary: String = type.parameters["boundary"] ?? "stubwright-boundary"
        let sent: MediaType = type.format == .form ? type : MediaType("\(type.essence); boundary=\(boundary)")
        return try checked(write(FormWriter(content, in: contract), boundary), as: sent)
    }

    /// A form or an event cannot spell every value, such as an empty array or null, so it is read back and checked.
    private func checked(_ text: String, as type: MediaType) throws(Finding) -> Body {
        let body = Body(source: Source(path: "sample", text: text), mediaType: type)
        let findings: [Finding] = ContractChecker(contract: contract, options: solver.validator.options).findings(
            for: body, against: .content(content, solver.direction))
        guard let error = findings.first(where: { $0.severity == .error }) else { return body }
        throw Finding(
            .noSample, "a sample of \(subject) cannot be written as \(type.essence): \(error.message)", at: location,
            notes: error.notes
        ).retelling([error])
    }

    private func concreteType(_ wanted: MediaType?) -> MediaType {
        let declared: MediaType = content.mediaType
        guard declared.isWildcard else { return declared }
        if let wanted, !wanted.isWildcard { return wanted }
        let isBinary: Bool = solver.mergedSchema(of: root).parts.contains(where: \.isFile)
        let usual: [String: String] = [
            "text": "text/plain", "image": "image/png", "audio": "audio/mpeg", "video": "video/mp4",
        ]
        return MediaType(usual[declared.type] ?? (isBinary ? "application/octet-stream" : "application/json"))
    }
}

extension Schema {
    fileprivate var isFile: Bool {
        isOpaque || node["contentMediaType"] != nil
    }
}

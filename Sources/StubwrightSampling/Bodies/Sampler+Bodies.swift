import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// A sample as it would be sent.
package struct SampledBody: Sendable {
    package let bytes: [UInt8]
    /// Never a wildcard. For a multipart body, it has the boundary.
    package let mediaType: MediaType
}

/// A covering set as it would be sent.
package typealias CoveringBodies = CoveringSet<(sample: Sample, body: SampledBody)>

extension Sampler {
    /// The fullest sample that the media type can carry.
    package func body(as wanted: MediaType? = nil, indent: Int? = nil) throws(Finding) -> SampledBody {
        let fullest: Sample = try sample()
        if let body = try? body(of: fullest, as: wanted, indent: indent) { return body }
        let smallest: SolvedValue = try onDeepStack(smallest)
        return try body(of: whole(smallest, label: "smallest"), as: wanted, indent: indent)
    }

    /// Those of the covering set that the media type can carry. Throws if that is none.
    package func coveringBodies(as wanted: MediaType? = nil, limit: Int = Sampler.defaultLimit) throws(Finding)
        -> CoveringBodies
    {
        let set: CoveringSet<Sample> = try coveringSet(limit: limit)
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

    /// The sample in its media type. `wanted` counts only where the contract declares a wildcard.
    package func body(of sample: Sample, as wanted: MediaType? = nil, indent: Int? = nil) throws(Finding) -> SampledBody
    {
        let type: MediaType = concreteType(wanted)
        let text: String
        if type.isJSON || type.isYAML {
            // JSON is YAML too.
            text = sample.value.text(indent: indent)
        } else if type.isJSONSequence {
            let separator: String = type.subtype.hasSuffix("json-seq") ? "\u{1E}" : ""
            text = items(in: sample).map { separator + $0.text() + "\n" }.joined()
        } else if type.isMultipart, content.itemSchema != nil || sample.value.type == .array {
            return try form(as: type) { $0.multipart(items(in: sample), boundary: $1) }
        } else if type.isForm, case .object(let fields) = sample.value {
            return try form(as: type) { writer, _ in writer.urlEncoded(fields) }
        } else if type.isMultipart, case .object(let fields) = sample.value {
            return try form(as: type) { $0.multipart(fields, boundary: $1, isFile: isFile(field:)) }
        } else if sample.value.type == .string || type.essence == "text/plain" || type.essence == "text/html" {
            text = sample.value.plainText
        } else if case .string(let example)? = root.hint.map({ JSON($0) }) {
            text = example
        } else {
            throw Finding(
                .noSample, "no sample was found for \(subject): a schema cannot be written as \(type.essence)",
                at: content.node.keyLocation, notes: [Note("an example of it, as a string, would be used")])
        }
        return SampledBody(bytes: Array(text.utf8), mediaType: type)
    }

    /// Writes any value, valid or not, as a decoder would be given it. Throws where there is nothing to vary.
    package func decodableForm() throws(Finding) -> (JSON) -> [UInt8] {
        guard root.schemas.contains(where: { $0.node.count > 0 }) else {
            throw Finding(.noSample, "\(subject) has no schema", at: location)
        }
        let type: MediaType = concreteType(nil)
        guard !type.isJSON else { return { Array($0.text().utf8) } }
        _ = try body(of: try sample())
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

    /// A form cannot spell every value, such as an empty array or null, so it is read back and checked.
    private func form(as type: MediaType, write: (FormWriter, _ boundary: String) -> String) throws(Finding)
        -> SampledBody
    {
        let boundary: String = type.parameters["boundary"] ?? "stubwright-boundary"
        let sent: MediaType = type.isForm ? type : MediaType("\(type.essence); boundary=\(boundary)")
        let text: String = write(FormWriter(content, in: contract), boundary)
        let findings: [Finding] = ContractChecker(contract: contract, options: solver.validator.options).findings(
            for: Body(source: Source(path: "sample", text: text), mediaType: sent),
            against: .content(content, solver.direction))
        guard let error = findings.first(where: { $0.severity == .error }) else {
            return SampledBody(bytes: Array(text.utf8), mediaType: sent)
        }
        throw Finding(
            .noSample, "a sample of \(subject) cannot be written as \(type.essence): \(error.message)", at: location,
            notes: error.notes)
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
        node["format"]?.string == "binary" || node["type"]?.string == "file" || node["contentMediaType"] != nil
    }
}

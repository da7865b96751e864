import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSampling
import StubwrightStubs

/// `expectDecodes` without the reporting.
package struct DecodingTrial {
    package let operation: Generated.Operation
    package var status: Int?
    package var mediaType: String?
    package var exemptions: [String]
    package var example: Stub?
    package var limit: Int

    package init(
        operation: Generated.Operation, status: Int? = nil, mediaType: String? = nil, exemptions: [String] = [],
        example: Stub? = nil, limit: Int = .max
    ) {
        self.operation = operation
        self.status = status
        self.mediaType = mediaType
        self.exemptions = exemptions
        self.example = example
        self.limit = limit
    }

    package func failures<Model: Decodable>(of type: Model.Type, decoder: JSONDecoder) -> [String] {
        failures(of: String(describing: type)) { data in
            _ = try decoder.decode(type, from: data)
        } observe: { data in
            KeyLog.uses(by: type, decoder: decoder, of: data)
        } + recordUsage(of: type, decoder: decoder)
    }

    package func failures<Output>(of parse: (Data) throws -> Output) -> [String] {
        failures(of: "the parser", isParser: true) { data in
            if let refusal = (try parse(data) as? any Refusable)?.refusal { throw refusal }
        } observe: { _ in
            []
        } + recordUsageOfParser()
    }

    private func failures(
        of name: String, isParser: Bool = false, decode: (Data) throws -> Void, observe: (Data) -> [KeyUse]
    ) -> [String] {
        let report: DecodingCheck.Report
        do throws(Finding) {
            let sampler: Sampler = try operation.sampler(
                status: status ?? operation.usualStatus, mediaType: mediaType.map(MediaType.init))
            if let example { try sampler.start(from: Body(bytes: example.body)) }
            report = try DecodingCheck.run(
                bodiesOf: sampler, isParser: isParser, exempt: exemptions, limit: max(0, limit),
                dates: operation.embedded.dates
            ) { payload in
                do { try decode(Data(payload)) } catch { return Rejection(error) }
                return nil
            } observe: { payload in
                observe(Data(payload))
            }
        } catch {
            return ["\(name) could not be checked: \(operation.embedded.text(of: error))"]
        }
        let faults: [String] = report.faults.map { fault in
            let origin: String = operation.embedded.origin(of: fault.location).map { " (\($0))" } ?? ""
            let headline = "\(fault.path.subject) \(fault.claim)\(origin), but \(name) \(fault.objection)"
            return ([headline] + fault.details + (fault.cure.map(advice) ?? []))
                .map(\.printable).joined(separator: "\n  ")
        }
        // The payloads start from the example, whose values a fault may quote.
        var policy = SecretPolicy()
        if let example { policy.learn(from: policy.evidence(of: Payload(Body(bytes: example.body, mediaType: .json)))) }
        return (faults + report.findings.map(\.message)).map(policy.masking)
    }

    /// The lines that tell how to set `dates`.
    private func advice(for habits: DateHabits) -> [String] {
        func scalar(_ text: String) -> String {
            text.utf8.allSatisfy { $0.isASCIIAlphanumeric || $0.isAny(of: "-_./") } ? text : text.quoted
        }
        let facts: [String] = habits.settings.map {
            "\($0.value) sends \($0.key == "offsets" ? "offsets" : "fractions of a second")"
        }
        return [
            "if the server \(facts.listed("and")), say so in stubwright.yaml and run `stubwright generate`:",
            "  contracts:",
            "    \(scalar(operation.embedded.name)):",
            "      file: \(scalar(operation.embedded.path))",
            "      dates: {\(habits.settings.map { "\($0.key): \($0.value)" }.joined(separator: ", "))}",
        ]
    }
}

extension Rejection {
    init(_ error: any Error) {
        switch error as? DecodingError {
        case .keyNotFound(let key, let context)?:
            self.init(
                .missingKey(key.stringValue), at: context.codingPath.words,
                text: "keyNotFound(\(key.stringValue.quoted))")
        // Only its words tell that `Dictionary` refused a key, and not that key's value.
        case .typeMismatch(_, let context)? where context.debugDescription.hasPrefix("Expected Int key"),
            .dataCorrupted(let context)? where context.debugDescription.hasPrefix("Could not convert key"):
            self.init(.wrongKey, at: context.codingPath.words, text: context.debugDescription)
        case .typeMismatch(_, let context)?:
            self.init(.wrongType, at: context.codingPath.words, text: context.debugDescription)
        case .valueNotFound(_, let context)?: self.init(at: context.codingPath.words, text: context.debugDescription)
        case .dataCorrupted(let context)?:
            // A number that does not fit is reported as bad JSON, with no path and the reason underneath.
            let reason: String? = (context.underlyingError as NSError?)?.userInfo[NSDebugDescriptionErrorKey] as? String
            self.init(at: context.codingPath.words, text: reason ?? context.debugDescription)
        default: self.init(text: String(String(describing: error).prefix(300)))
        }
    }
}

extension [any CodingKey] {
    var words: [String] {
        map { key in key.intValue.flatMap { key.stringValue == "Index \($0)" ? String($0) : nil } ?? key.stringValue }
    }
}

/// What a parser may return in place of throwing.
private protocol Refusable {
    var refusal: (any Error)? { get }
}

private struct Refusal: Error, CustomStringConvertible {
    let description: String
}

extension Optional: Refusable {
    fileprivate var refusal: (any Error)? {
        guard let self else { return Refusal(description: "it returned nil") }
        return (self as? any Refusable)?.refusal
    }
}

extension Result: Refusable {
    fileprivate var refusal: (any Error)? { if case .failure(let error) = self { error } else { nil } }
}

import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSampling
import StubwrightStubs
import StubwrightUsage

extension DecodingTrial {
    /// Writes down what a model needs, if usage is being recorded. Returns what could not be.
    func recordUsage<Model: Decodable>(of type: Model.Type, decoder: JSONDecoder) -> [String] {
        recordUsage(of: String(describing: type)) { sampler throws(Finding) in
            if let example { sampler.start(from: try Body(bytes: example.body).json().root) }
            let bytes: (JSON) -> [UInt8] = try sampler.decodableForm()
            return ModelNeeds(of: sampler, dates: operation.embedded.dates) { payload in
                do { _ = try decoder.decode(type, from: Data(bytes(payload))) } catch { return Rejection(error) }
                return nil
            } trace: { payload in
                KeyLog.trace(of: type, decoder: decoder, in: Data(bytes(payload)))
            }
        }
    }

    /// A parser cannot be seen into, so it needs all that the contract says, whatever a model beside it does without.
    func recordUsageOfParser() -> [String] { recordUsage(of: "a parser") { ModelNeeds(wholeOf: $0) } }

    /// Where the body is not JSON, or cannot be sampled, no model is recorded, and its schema stays whole.
    private func recordUsage(of name: String, needs: (Sampler) throws(Finding) -> ModelNeeds) -> [String] {
        guard let folder = UsageFolder.current, let (contract, declared) = try? operation.resolved() else { return [] }
        let status: Int = status ?? operation.usualStatus
        let failure: String? = folder.save(about: declared, in: operation.embedded) { () throws(Finding) in
            guard let sampler = try? operation.sampler(status: status, mediaType: mediaType.map(MediaType.init)),
                case let type = sampler.content.mediaType,
                type.isJSON || type.isWildcard || type.format == .jsonSequence
            else { return nil }
            return try UsageRecord(
                model: name, needing: (try? needs(sampler)) ?? ModelNeeds(wholeOf: sampler), of: sampler.content,
                status: status, from: declared, in: contract)
        }
        return [failure].compactMap { $0 }
    }
}

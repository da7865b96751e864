import StubwrightContract
import StubwrightDocument
import StubwrightSampling
import StubwrightStubs
import StubwrightUsage

extension DecodingTrial {
    /// Writes down what a model needs, if usage is being recorded. Returns what could not be.
    ///
    /// Only JSON is seen into. Of a body in any other format, no model is recorded, so its schema stays whole.
    func record(_ needs: ModelNeeds?, ofModel name: String, for content: MediaContent) -> [String] {
        guard let folder = UsageFolder.current, let (contract, declared) = try? operation.resolved() else { return [] }
        let failure: String? = folder.save(about: declared, in: operation.embedded) { () throws(Finding) in
            guard let needs, content.mediaType.isJSON || content.mediaType.format == .jsonSequence else { return nil }
            return try UsageRecord(
                model: name, needing: needs, of: content, status: status ?? operation.usualStatus, from: declared,
                in: contract)
        }
        return [failure].compactMap { $0 }
    }
}

import StubwrightContract
import StubwrightDocument
import StubwrightSampling

/// What one model needs of one response.
struct RecordedModel {
    let name: String
    /// The key under `responses`.
    let status: String
    let mediaType: String
    let schema: JSON
    /// The components that `schema` refers to, beside the contract's.
    let components: JSON

    var json: JSON {
        [
            "name": .string(name), "status": .string(status), "mediaType": .string(mediaType), "schema": schema,
            "schemas": components,
        ]
    }
}

extension RecordedModel {
    init(_ json: JSON) {
        name = json["name"]?.string ?? ""
        status = json["status"]?.string ?? ""
        mediaType = json["mediaType"]?.string ?? ""
        schema = json["schema"] ?? false
        components = json["schemas"] ?? [:]
    }
}

extension UsageRecord {
    /// A model of the response that covers `status`, in the media type of `content`.
    package init(
        model name: String, needing needs: ModelNeeds, of content: MediaContent, status: Int,
        from operation: APIOperation, in contract: Contract
    ) throws(Finding) {
        let key: ResponseKey = try contract.response(of: operation, for: .exact(status))?.key ?? .exact(status)
        let json: JSON = DeepStack.run {
            let writer = NeedWriter(needs, writer: SchemaWriter(contract))
            return RecordedModel(
                name: name, status: key.text, mediaType: content.mediaType.text, schema: writer.schema,
                components: writer.components
            ).json
        }
        self.init(.model, of: operation, in: contract, content: json)
    }
}

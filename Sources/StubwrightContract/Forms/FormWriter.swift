import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// The reverse of `FormBody` and `MultipartBody`: a value as the fields or parts of a body.
package struct FormWriter {
    private let content: MediaContent
    private let contract: Contract

    package init(_ content: MediaContent, in contract: Contract) {
        self.content = content
        self.contract = contract
    }

    /// A field with no style is repeated for each item of an array, and an object in it is JSON.
    package func urlEncoded(_ fields: [JSON.Member]) -> String {
        fields.flatMap { field -> [String] in
            if let node = layout(of: field.key) {
                return [Parameter(field.key, .query, node, in: contract).text(of: field.value)]
            }
            let type: MediaType? = contentType(of: field.key)
            return pieces(of: field).map { "\(field.key.percentEncoded())=\(text(of: $0, as: type).percentEncoded())" }
        }
        .filter { !$0.isEmpty }.joined(separator: "&")
    }

    /// `isFile` says which fields are uploads.
    package func multipart(_ fields: [JSON.Member], boundary: String, isFile: (String) -> Bool) -> String {
        var body = ""
        for field in fields {
            let name: String = field.key.percentEncoded(keeping: " []:/@$")
            var values: [JSON] = pieces(of: field)
            if contract.version == .swagger2, let node = layout(of: field.key) {
                let pairs: [String] = Parameter("", .query, node, in: contract).text(of: field.value).split(
                    atEach: "&")
                values = pairs.compactMap { $0.split(atFirst: "=").after.map { .string($0.percentDecoded) } }
            }
            for value in values {
                body += "--\(boundary)\r\nContent-Disposition: form-data; name=\"\(name)\""
                body += isFile(field.key) ? "; filename=\"sample\"\r\n" : "\r\n"
                body += part(value, as: contentType(of: field.key))
            }
        }
        return body + "--\(boundary)--\r\n"
    }

    /// Parts that are known by their order, and have no names.
    package func multipart(_ items: [JSON], boundary: String) -> String {
        let entries: [Node?] = MultipartBody.entries(in: content.node, count: items.count)
        let parts: [String] = zip(items, entries).map { item, entry in
            "--\(boundary)\r\n" + part(item, as: FormBody.contentTypes(in: entry).first)
        }
        return parts.joined() + "--\(boundary)--\r\n"
    }

    /// A part from its `Content-Type` on.
    private func part(_ value: JSON, as declared: MediaType?) -> String {
        let isContainer: Bool = ["{", "["].contains(value.text().first)
        let type: String? =
            declared.flatMap { $0.isWildcard ? nil : $0.text } ?? (isContainer ? "application/json" : nil)
        return (type.map { "Content-Type: \($0)\r\n" } ?? "") + "\r\n\(text(of: value, as: declared))\r\n"
    }

    /// The entry of `encoding`, or Swagger 2.0's parameter, that gives the field a style.
    private func layout(of name: String) -> Node? {
        if let entry = content.node["encoding"]?[name],
            Serialization.isStated(in: entry)
        {
            return entry
        }
        let field: Node? = content.schema?["properties"]?[name]
        return field?["in"]?.string == "formData" && field?["type"]?.string == "array" ? field : nil
    }

    private func contentType(of name: String) -> MediaType? {
        FormBody.contentTypes(in: content.node["encoding"]?[name]).first
    }

    private func pieces(of field: JSON.Member) -> [JSON] {
        guard case .array(let items) = field.value, contentType(of: field.key)?.isJSON != true else {
            return [field.value]
        }
        return items
    }

    private func text(of value: JSON, as type: MediaType?) -> String {
        type?.isJSON == true ? value.text() : Parameter.plain(value)
    }
}

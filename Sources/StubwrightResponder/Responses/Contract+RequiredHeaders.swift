import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSampling

extension Contract {
    /// What stubs and `serve` add to a response: a sample of each header that it must have, where one can be made.
    /// - Parameter given: the names, in lower case, of those that it has already.
    package func requiredHeaders(
        of declaration: BodyDeclaration?, besides given: Set<String>, dates: DateHabits = DateHabits()
    ) -> HTTPHeaders {
        var taken: Set<String> = given.union(["content-type", "content-length", "content-encoding"])
        var headers = HTTPHeaders()
        for member in (try? declaration?.node["headers"].map(resolve))?.members ?? [] {
            guard let header = try? resolve(member.value), header["required"]?.bool == true,
                header["schema"] != nil, taken.insert(member.name.lowercased()).inserted
            else { continue }
            let content = MediaContent(header: header)
            let sampler = Sampler(contract: self, content: content, direction: .response, subject: member.name)
            guard let value = try? sampler.respelled(sampler.sample().value, by: dates).document().root,
                value.kind != .object
            else { continue }
            let items: [Node] = value.kind == .array ? value.items : [value]
            headers.fields.append(HTTPHeaders.Field(member.name, items.compactMap(\.scalarText).joined(separator: ",")))
        }
        return headers
    }
}

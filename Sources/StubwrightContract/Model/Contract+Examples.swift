import StubwrightDocument
import StubwrightHTTP

package struct Example: Sendable {
    /// The key under `examples`, if it has one.
    package let name: String?
    package let value: Node
}

extension Contract {
    /// The examples that a media type's entry gives, without those of its schema. One that is kept at a URL is left out.
    package func examples(of content: MediaContent) throws(Finding) -> [Example] {
        let listed: [Node.Member] = try content.node["examples"].map(resolve)?.members ?? []
        guard version != .swagger2 else {
            return listed.filter { MediaType($0.name).essence == content.mediaType.essence }.map {
                Example(name: nil, value: $0.value)
            }
        }
        var examples: [Example] = []
        if let lone = content.node["example"] {
            // An example is data, but a lone `$ref` in one is meant as a reference if it leads anywhere.
            examples.append(Example(name: nil, value: lone.count == 1 ? (try? resolve(lone)) ?? lone : lone))
        }
        for member in listed {
            let example: Node = try resolve(member.value)
            guard let value = example["dataValue"] ?? example["value"] else { continue }
            examples.append(
                Example(name: member.name, value: value.count == 1 ? (try? resolve(value)) ?? value : value))
        }
        return examples
    }
}

import StubwrightDocument

extension Contract {
    /// The root document and every one that a reference leads to. References that lead nowhere are passed over.
    package func allDocuments() -> [Document] {
        var next = 0
        while next < registry.documents.count {
            let document: Document = registry.documents[next]
            next += 1
            for index in 0..<document.size - 1 {
                let key: Cursor = document.node(at: index).cursor
                guard key.kind == .string, key.text.elementsEqual("$ref".utf8), key.successor.kind == .string,
                    key.successor.text.first != UInt8(ascii: "#")
                else { continue }
                _ = try? registry.target(
                    of: key.successor.text.string, from: document.node(key.successor), suggests: false)
            }
        }
        let known: Set<String> = Set(registry.documents.map(\.source.path))
        return registry.documents + description.files.filter { !known.contains($0.source.path) }
    }
}

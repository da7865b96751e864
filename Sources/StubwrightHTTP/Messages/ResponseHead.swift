import StubwrightDocument

extension HTTPResponse {
    /// Reads a response's status and headers from text that has any interim heads, the final one, and then any
    /// trailers. Nil if there is no whole final head.
    package init?(heads: [UInt8], body: HTTPBody) {
        var rest: ArraySlice<UInt8> = heads[...]
        func line() -> String? {
            guard let end = rest.firstIndex(of: 0x0A) else { return nil }
            defer { rest = rest[(end + 1)...] }
            return String(decoding: rest[..<end], as: UTF8.self).trimmed
        }
        while let words = line()?.split(atEach: " "), words[0].hasPrefix("HTTP/"), words.count > 1,
            let status = Int(words[1])
        {
            var fields: [HTTPHeaders.Field] = []
            while true {
                guard let text = line() else { return nil }
                guard !text.isEmpty else { break }
                if case (let name, let value?) = text.split(atFirst: ":") {
                    fields.append(HTTPHeaders.Field(name, value.trimmed))
                }
            }
            guard status >= 200 else { continue }
            self.init(status: status, headers: HTTPHeaders(fields), body: body)
            return
        }
        return nil
    }
}

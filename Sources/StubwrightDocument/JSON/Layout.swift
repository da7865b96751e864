/// How a project wants its JSON set out: a member or an item to a line, and a line break at the end.
package struct Layout: Equatable, Sendable {
    package let indent: Int

    package init(indent: Int) { self.indent = indent }

    /// Moves white space alone, where `JSONWriter` would also respell escapes. The text must be valid JSON.
    package func applied(to bytes: UnsafeBytes) -> [UInt8] {
        var output: [UInt8] = []
        output.reserveCapacity(bytes.count)
        var depth = 0
        var needsLine = false
        var index = 0
        while index < bytes.count {
            let byte: UInt8 = bytes[index]
            let end: Int = byte == "\"" ? bytes.endOfJSONString(at: index) : index + 1
            defer { index = end }
            guard !byte.isJSONSpace else { continue }
            let closes: Bool = byte == "]" || byte == "}"
            if closes { depth -= 1 }
            // An empty container stays on its line.
            if needsLine != closes {
                output.append(0x0A)
                output += repeatElement(0x20, count: depth * indent)
            }
            output += bytes[index..<end]
            if byte == ":" { output.append(0x20) }
            if byte == "[" || byte == "{" { depth += 1 }
            needsLine = byte == "[" || byte == "{" || byte == ","
        }
        return output + [0x0A]
    }
}

extension Array where Element == UInt8 {
    /// Decoding is quick for text but slow for each byte that it must repair, so a binary file is told by its start.
    package var isUTF8: Bool {
        let ends: [Int] = [indices.dropFirst(4096).first { self[$0] & 0xC0 != 0x80 }, count].compactMap { $0 }
        return ends.allSatisfy { end in
            self[..<end].withUnsafeBufferPointer { raw in raw.string.withUTF8Bytes(raw.equals) }
        }
    }
}

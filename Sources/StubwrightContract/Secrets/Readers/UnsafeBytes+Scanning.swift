import StubwrightDocument

extension UnsafeBufferPointer where Element == UInt8 {
    /// The offset of the line break that follows, or the end.
    func endOfLine(from start: Int) -> Int { self[start...].prefix { $0 != "\n" && $0 != "\r" }.endIndex }

    /// The range without the white space at its ends.
    func trimming(_ range: Range<Int>) -> Range<Int> {
        var rest: Range<Int> = self[range].drop(while: \.isJSONSpace).indices
        while !rest.isEmpty, self[rest.upperBound - 1].isJSONSpace { rest = rest.dropLast() }
        return rest
    }

    /// The offset after the bracket that closes the one at `start`, if that comes within `reach` bytes.
    func endOfBrackets(at start: Int, reach: Int) -> Int? {
        let window = UnsafeBytes(rebasing: self[start...].prefix(reach))
        var depth = 0
        var index = 0
        while index < window.count {
            switch window[index] {
            case "{", "[": depth += 1
            case "}", "]": depth -= 1
            case "\"": index = window.closingQuote(from: index) ?? window.count
            default: break
            }
            index += 1
            if depth == 0 { return start + index }
        }
        return nil
    }
}

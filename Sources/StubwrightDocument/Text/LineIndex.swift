/// Counted from 1. A column counts code points.
package struct Position: Equatable, Sendable {
    package var line: Int = 1
    package var column: Int = 1
}

/// The position of every 256th byte, so that a look-up is quick even where the file is one long line.
struct LineIndex {
    private static let stride: Int = 256
    private var checkpoints: [Position] = [Position()]

    init(_ bytes: UnsafeBytes) {
        var position = Position()
        for block in 0..<bytes.count / Self.stride {
            Self.advance(&position, over: block * Self.stride..<(block + 1) * Self.stride, in: bytes)
            checkpoints.append(position)
        }
    }

    func position(at offset: Int, in bytes: UnsafeBytes) -> Position {
        let block: Int = offset / Self.stride
        var position: Position = checkpoints[block]
        Self.advance(&position, over: block * Self.stride..<offset, in: bytes)
        return position
    }

    private static func advance(_ position: inout Position, over range: Range<Int>, in bytes: UnsafeBytes) {
        var index: Int = range.lowerBound
        while index < range.upperBound {
            let byte: UInt8 = bytes[index]
            index += 1
            if byte == 0x0A || (byte == 0x0D && (index == bytes.count || bytes[index] != 0x0A)) {
                position = Position(line: position.line + 1, column: 1)
            } else if byte & 0xC0 != 0x80 {
                position.column += 1
            }
        }
    }
}

import Foundation

/// Turns the chunks of an event stream into the data of its events.
protocol EventParser: Sendable {
    mutating func events(in chunk: Data) -> [String]
}

/// The common mistake: it takes each chunk for whole events.
struct NaiveParser: EventParser {
    func events(in chunk: Data) -> [String] {
        String(decoding: chunk, as: UTF8.self).split(whereSeparator: \.isNewline).filter { $0.hasPrefix("data: ") }
            .map { String($0.dropFirst(6)) }
    }
}

/// Keeps bytes until their line has ended, and lines until their event has.
struct BufferedParser: EventParser {
    private var line: [UInt8] = []
    private var data: [String] = []
    private var previous: UInt8?

    mutating func events(in chunk: Data) -> [String] {
        var events: [String] = []
        for byte in chunk {
            defer { previous = byte }
            switch (previous, byte) {
            case (0x0D, 0x0A): break
            case (_, 0x0D), (_, 0x0A): if let event = endLine() { events.append(event) }
            default: line.append(byte)
            }
        }
        return events
    }

    private mutating func endLine() -> String? {
        defer { line = [] }
        if line.starts(with: "data:".utf8) {
            let value: ArraySlice<UInt8> = line.dropFirst(line.starts(with: "data: ".utf8) ? 6 : 5)
            data.append(String(decoding: value, as: UTF8.self))
        }
        guard line.isEmpty, !data.isEmpty else { return nil }
        defer { data = [] }
        return data.joined(separator: "\n")
    }
}

import StubwrightDocument

/// An event's data, and where each byte of it was written.
extension EventStream.Event {
    /// From the first byte of the data to the last, with all that stands between its lines.
    package var dataRange: Range<Int> { data[0].value.lowerBound..<data[data.count - 1].value.upperBound }

    /// The data as a client gets it: its lines, joined by line feeds.
    package func text(in bytes: UnsafeBytes) -> [UInt8] {
        var text: [UInt8] = []
        for line in data {
            text += UnsafeBytes(rebasing: bytes[line.value])
            text.append(0x0A)
        }
        text.removeLast()
        return text
    }

    /// Takes ranges of `text(in:)` to those of the stream.
    package func placing() -> (Range<Int>) -> Range<Int> {
        let starts: [Int] = data.dropLast().reduce(into: [0]) { $0.append($0[$0.count - 1] + $1.value.count + 1) }
        func place(_ offset: Int) -> Int {
            let line: Int = starts.partitionPoint { $0 > offset } - 1
            return data[line].value.lowerBound + offset - starts[line]
        }
        return { place($0.lowerBound)..<place($0.upperBound) }
    }

    /// The data as JSON, with offsets that count from the start of `dataRange`. A fault is located in the stream.
    package func json(in stream: Source) throws(Finding) -> Document {
        let range: Range<Int> = dataRange
        // What stands between the lines becomes white space, so that every value keeps its place.
        let text = Source(path: stream.path, capacity: range.count) { room in
            _ = room.initialize(fromContentsOf: UnsafeBytes(rebasing: stream.bytes[range]))
            for (line, next) in zip(data, data.dropFirst()) {
                let gap: Range<Int> = (line.value.upperBound..<next.value.lowerBound).shifted(by: -range.lowerBound)
                room[gap].update(repeating: 0x0A)
            }
            return range.count
        }
        do {
            return try Document.parse(json: text)
        } catch {
            throw error.moving { stream.location(at: range.lowerBound + $0.offset) }
        }
    }
}

extension EventStream {
    /// For a stream that no schema describes: the JSON of each message, nil for one of plain text, and a fault in the
    /// place of each that was meant as an object. In a stream of text, a brace may be just another word.
    package func values(in source: Source) -> (values: [Node?], faults: [Finding]) {
        let read: [(isBraced: Bool, json: Result<Document, Finding>)] = messages(in: source.bytes).map { event in
            let first: UInt8? = event.text(in: source.bytes).first { !$0.isJSONSpace }
            return (first?.isAny(of: "{") == true, Result { () throws(Finding) in try event.json(in: source) })
        }
        let holdsObjects: Bool =
            read.allSatisfy(\.isBraced) || read.contains { $0.isBraced && ((try? $0.json.get())?.root.count ?? 0) > 0 }
        var values: [Node?] = []
        var faults: [Finding] = []
        for (isBraced, json) in read {
            switch json {
            case .success(let document): values.append(document.root)
            case .failure(let fault): if isBraced, holdsObjects { faults.append(fault) } else { values.append(nil) }
            }
        }
        return (values, faults)
    }

    /// One event, with the blank line that ends it. Only data can have a line break, so another field loses its own.
    package static func text(ofEvent fields: [(name: String, value: String)]) -> String {
        var text = ""
        for (name, value) in fields {
            let lines: [String] = value.replacing(each: "\r\n", with: "\n").replacing(each: "\r", with: "\n")
                .split(atEach: "\n")
            for line in name == "data" ? lines : [lines.joined(separator: " ")] { text += "\(name): \(line)\n" }
        }
        return text + "\n"
    }
}

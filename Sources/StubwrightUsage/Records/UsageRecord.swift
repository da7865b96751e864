import StubwrightContract
import StubwrightDocument

/// One fact about one operation, as a test run saves it.
///
/// A record's file is named for its content. So processes that share a folder never write different bytes to one name,
/// the folder does not depend on the order of tests, and a damaged file shows.
package struct UsageRecord: Sendable {
    enum Kind: String, Sendable {
        /// All that the contract says of it.
        case operation
        /// The names in one request to it.
        case request
        /// What one model needs of one of its responses.
        case model
    }

    package static let suffix: String = ".usage.json"
    /// The latest that this version reads, and the one that it writes.
    private static let format: Int = 1

    package let contract: String
    let method: String
    let path: String
    let kind: Kind
    let content: JSON
    /// Nil for a record that was not read from a file.
    private(set) var location: Location?

    init(_ kind: Kind, of operation: APIOperation, in contract: Contract, content: JSON) {
        self.contract = contract.name
        method = operation.method
        path = operation.path
        self.kind = kind
        self.content = content
    }

    package init(_ source: Source) throws(Finding) {
        let location = Location(path: source.path)
        let damage = Finding(
            .unreadable, "this usage record is damaged; empty its folder and run the tests again", at: location)
        guard let root = try? Document.parse(json: try source.decoded()).root, let format = root["format"]?.int else {
            throw damage
        }
        guard format <= Self.format else {
            throw Finding(
                .unreadable,
                "this usage record is in format \(format), and this version reads up to \(Self.format); "
                    + "update stubwright", at: location)
        }
        guard let contract = root["contract"]?.string, let method = root["method"]?.string,
            let path = root["path"]?.string, let kind = root["kind"]?.string.flatMap(Kind.init),
            let content = root["content"]
        else { throw damage }
        self.contract = contract
        self.method = method
        self.path = path
        self.kind = kind
        self.content = JSON(content)
        self.location = location
        guard format == Self.format, source.path.hasSuffix(file.name) else { throw damage }
    }

    var title: String { "\(method) \(path)" }

    package var file: (name: String, text: String) {
        let json: JSON = [
            "format": JSON(Self.format), "contract": .string(contract), "method": .string(method),
            "path": .string(path), "kind": .string(kind.rawValue), "content": content,
        ]
        let text: String = DeepStack.run { json.text() } + "\n"
        return ("\(kind.rawValue)-\(text.digest)\(Self.suffix)", text)
    }
}

extension String {
    /// The FNV-1a hash in 16 hexadecimal digits. Stored names rest on it, so it must never change.
    var digest: String {
        let hash: UInt64 = utf8.reduce(0xCBF2_9CE4_8422_2325) { ($0 ^ UInt64($1)) &* 0x100_0000_01B3 }
        let digits = String(hash, radix: 16)
        return String((String(repeating: "0", count: 16 - digits.count) + digits).reversed())
    }
}

import StubwrightContract
import StubwrightDocument
import StubwrightSchema

/// The objects seen at one place, or at several once they have been united.
final class ObservedObjects {
    struct Field {
        /// Bytes, since `String` would take differently composed keys for one.
        let key: [UInt8]
        let shape: ObservedValues

        var name: String { String(decoding: key, as: UTF8.self) }
    }

    private(set) var count: Int = 0
    private(set) var fields: [Field] = []
    private var positions: [[UInt8]: Int] = [:]
    /// How many members repeat their key inside their value, as `"BTC": {"Symbol": "BTC"}` does.
    private var echoes: Int = 0
    private var hasSecretKey: Bool = false
    private var successor: ObservedObjects?

    /// The record that this one has become part of, else itself.
    var current: ObservedObjects {
        var record: ObservedObjects = self
        while let next = record.successor { record = next }
        return record
    }

    subscript(key: [UInt8]) -> ObservedValues? { positions[key].map { fields[$0].shape } }

    func isRequired(_ field: Field) -> Bool { field.shape.count >= count }

    func add(_ object: Cursor, secretKeys: Set<Cursor>, depth: Int) {
        count += 1
        for key in object.keys {
            let name: [UInt8] = Array(key.text)
            if positions[name] == nil { append(Field(key: name, shape: ObservedValues())) }
            hasSecretKey = hasSecretKey || secretKeys.contains(key)
            self[name]?.add(key.successor, secretKeys: secretKeys, depth: depth + 1)
            let isEchoed: Bool = key.successor.keys.contains {
                ($0.successor.kind == .string || $0.successor.kind == .number) && $0.successor.text.equals(key.text)
            }
            if isEchoed { echoes += 1 }
        }
    }

    private func append(_ field: Field) {
        positions[field.key] = fields.count
        fields.append(field)
    }

    /// Makes each pair one record, and so too the records that stand under the same key in both.
    /// - Returns: the records that have become part of another.
    @discardableResult
    static func unite(_ pairs: [(ObservedObjects, ObservedObjects)]) -> [ObservedObjects] {
        var gone: [ObservedObjects] = []
        var pending: [(ObservedObjects, ObservedObjects)] = pairs
        while let pair = pending.popLast() {
            let kept: ObservedObjects = pair.0.current
            let absorbed: ObservedObjects = pair.1.current
            guard kept !== absorbed else { continue }
            absorbed.successor = kept
            kept.count += absorbed.count
            kept.echoes += absorbed.echoes
            kept.hasSecretKey = kept.hasSecretKey || absorbed.hasSecretKey
            for field in absorbed.fields {
                if let own = kept[field.key] {
                    own.merge(field.shape, pending: &pending)
                } else {
                    kept.append(field)
                }
            }
            absorbed.fields = []
            gone.append(absorbed)
        }
        return gone
    }

    /// Whether at least this share of all their keys is in both, with values that resemble each other.
    func resembles(_ other: ObservedObjects, sharing share: Double, depth: Int = 0) -> Bool {
        guard self !== other, !fields.isEmpty, !other.fields.isEmpty else { return true }
        let sizes: [Double] = [Double(fields.count), Double(other.fields.count)]
        guard sizes[0] >= share * sizes[1], sizes[1] >= share * sizes[0] else { return false }
        let common: [(ObservedValues, ObservedValues)] = fields.compactMap { field in
            other[field.key].map { (field.shape, $0) }
        }
        return Double(common.count) >= share * Double(fields.count + other.fields.count - common.count)
            && common.allSatisfy { $0.resembles($1, depth: depth) }
    }
}

/// Telling `{"BTC": …, "ETH": …}` from `{"small": …, "large": …}`.
extension ObservedObjects {
    var isMap: Bool {
        guard !fields.isEmpty else { return false }
        if hasSecretKey || fields.contains(where: { Self.mustStayOut($0.key) }) { return true }
        let members: Int = fields.reduce(0) { $0 + $1.shape.count }
        // A stray value among hundreds does not make every key a property.
        let kinds: [Int] = Dictionary(grouping: fields.map(\.shape.kinds).filter { !$0.isEmpty }) { $0 }.values.map(
            \.count)
        guard (kinds.max() ?? 0) * 100 >= kinds.reduce(0, +) * 97 else { return false }
        if fields.allSatisfy({ Self.isDatum($0.key) }) { return true }
        guard fields.count >= 2, valuesAgree else { return false }
        let holdsObjects: Bool = fields.contains { ($0.shape.record ?? $0.shape.items?.record) != nil }
        let keysVary: Bool = count >= 3 && fields.count >= 8 && members * 4 <= count * fields.count
        return echoes * 10 >= members * 8 || fields.allSatisfy { Self.isCode($0.key) } || keysVary
            || fields.count >= (holdsObjects ? 12 : 100)
    }

    /// Whether, of the keys that any value has, the usual value has a good part.
    private var valuesAgree: Bool {
        let records: [ObservedObjects] = fields.compactMap { $0.shape.record ?? $0.shape.items?.record }
        var uses: [[UInt8]: Int] = [:]
        for field in records.flatMap(\.fields) { uses[field.key, default: 0] += 1 }
        let common: Int = uses.values.filter { $0 * 2 > records.count }.reduce(0, +)
        return common * 10 >= uses.values.reduce(0, +) * 6
            || records.allSatisfy { $0.fields.allSatisfy { Self.isCode($0.key) || Self.isDatum($0.key) } }
    }

    /// A key that is random or an address is not copied, and one that is not Unicode cannot be.
    private static func mustStayOut(_ key: [UInt8]) -> Bool {
        key.withUnsafeBufferPointer {
            Format.email.accepts($0) || !$0.isUTF8 || ValueLook.isRandom($0)
        }
    }

    private static func isDatum(_ key: [UInt8]) -> Bool { key.withUnsafeBufferPointer(DataText.isIdentifier) }

    /// `USD`, `1INCH`, `en-GB`.
    private static func isCode(_ key: [UInt8]) -> Bool {
        let isLocale: Bool = key.count == 5 && (key[2] == "-" || key[2] == "_") && key[3] != key[3].lowercasedASCII
        let isSymbol: Bool =
            (2...6).contains(key.count) && key.allSatisfy { $0.isASCIIDigit || $0 != $0.lowercasedASCII || $0 == "*" }
        return isLocale || (isSymbol && !["ID", "URL", "NAME", "TYPE"].contains(String(decoding: key, as: UTF8.self)))
    }
}

/// Recognises text that a program made up, as opposed to a name that a person chose.
enum DataText {
    /// A number, a date, a UUID, an address, or something like `cus_9s6XKzkNRiz8i3`.
    static func isIdentifier(_ text: UnsafeBytes) -> Bool {
        guard !text.isEmpty else { return false }
        let isNumeric: Bool =
            text.contains(where: \.isASCIIDigit) && text.allSatisfy { $0.isASCIIDigit || ".,-".utf8.contains($0) }
        return isNumeric || [Format.dateTime, .email].contains { $0.accepts(text) } || ValueLook.isRandom(text)
            || text.split { !$0.isASCIIAlphanumeric }.contains { word in
                word.count >= 8 ? changes(in: word) >= 3 : word.count >= 5 && word.allSatisfy(\.isASCIIDigit)
            }
    }

    /// How often digits and letters take turns.
    private static func changes(in word: Slice<UnsafeBytes>) -> Int {
        zip(word, word.dropFirst()).filter { $0.isASCIIDigit != $1.isASCIIDigit }.count
    }
}

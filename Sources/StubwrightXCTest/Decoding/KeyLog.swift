import StubwrightSampling
import StubwrightStubs

/// Which keys a model asks for. A wrong key on an optional property throws nothing, so it shows only this way.
///
/// The model is decoded through a layer that watches and passes everything on. No verdict rests on that run.
final class KeyLog: @unchecked Sendable {
    @TaskLocal fileprivate static var current: KeyLog?

    /// By path, since a model may open one object several times.
    private var positions: [[String]: Int] = [:]
    private var uses: [KeyUse] = []

    static func uses<Model: Decodable>(by type: Model.Type, decoder: JSONDecoder, of data: Data) -> [KeyUse] {
        let log = KeyLog()
        let isWhole: Bool = $current.withValue(log) { (try? decoder.decode(Watched<Model>.self, from: data)) != nil }
        return isWhole ? log.uses : []
    }

    fileprivate func open(_ decoder: any Decoder) throws -> Int {
        let path: [String] = decoder.codingPath.words
        if let known = positions[path] { return known }
        let keys: [String] = try decoder.container(keyedBy: AnyKey.self).allKeys.map(\.stringValue).sorted()
        positions[path] = uses.count
        uses.append(KeyUse(path: path, present: keys))
        return uses.count - 1
    }

    fileprivate func note(_ key: some CodingKey, in position: Int) { uses[position].asked.append(key.stringValue) }
}

private struct AnyKey: CodingKey {
    let stringValue: String
    var intValue: Int? { nil }

    init(stringValue: String) { self.stringValue = stringValue }
    init?(intValue: Int) { nil }
}

private struct Watched<Value: Decodable>: Decodable {
    let value: Value

    /// `JSONDecoder` reads these itself, by its strategies, and they have no keys.
    static var isLeaf: Bool {
        Value.self is any Numeric.Type || Value.self == String.self || Value.self == Bool.self
            || Value.self == Date.self
            || Value.self == URL.self || Value.self == Data.self
    }

    init(from decoder: any Decoder) throws {
        value =
            Self.isLeaf
            ? try decoder.singleValueContainer().decode(Value.self) : try Value(from: WatchingDecoder(base: decoder))
    }
}

private struct WatchingDecoder: Decoder, SingleValueDecodingContainer {
    let base: any Decoder

    var codingPath: [any CodingKey] { base.codingPath }
    var userInfo: [CodingUserInfoKey: Any] { base.userInfo }

    func container<Key: CodingKey>(keyedBy type: Key.Type) throws -> KeyedDecodingContainer<Key> {
        let log: KeyLog = KeyLog.current ?? KeyLog()
        return KeyedDecodingContainer(
            WatchingObject(base: try base.container(keyedBy: type), log: log, position: try log.open(base)))
    }

    func unkeyedContainer() throws -> any UnkeyedDecodingContainer { WatchingArray(base: try base.unkeyedContainer()) }
    func singleValueContainer() -> any SingleValueDecodingContainer { self }
    func decodeNil() -> Bool { (try? base.singleValueContainer().decodeNil()) ?? false }
    func decode<Value: Decodable>(_ type: Value.Type) throws -> Value { try Watched<Value>(from: base).value }
}

private struct WatchingObject<Key: CodingKey>: KeyedDecodingContainerProtocol {
    let base: KeyedDecodingContainer<Key>
    let log: KeyLog
    let position: Int

    var codingPath: [any CodingKey] { base.codingPath }
    var allKeys: [Key] { base.allKeys.map(noting) }

    private func noting(_ key: Key) -> Key {
        log.note(key, in: position)
        return key
    }

    func contains(_ key: Key) -> Bool { base.contains(noting(key)) }
    func decodeNil(forKey key: Key) throws -> Bool { try base.decodeNil(forKey: noting(key)) }

    func decode<Value: Decodable>(_ type: Value.Type, forKey key: Key) throws -> Value {
        try base.decode(Watched<Value>.self, forKey: noting(key)).value
    }

    func nestedContainer<Inner: CodingKey>(keyedBy type: Inner.Type, forKey key: Key) throws -> KeyedDecodingContainer<
        Inner
    > {
        try superDecoder(forKey: key).container(keyedBy: type)
    }

    func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer {
        try superDecoder(forKey: key).unkeyedContainer()
    }

    func superDecoder() throws -> any Decoder { WatchingDecoder(base: try base.superDecoder()) }
    func superDecoder(forKey key: Key) throws -> any Decoder {
        WatchingDecoder(base: try base.superDecoder(forKey: noting(key)))
    }
}

private struct WatchingArray: UnkeyedDecodingContainer {
    var base: any UnkeyedDecodingContainer

    var codingPath: [any CodingKey] { base.codingPath }
    var count: Int? { base.count }
    var isAtEnd: Bool { base.isAtEnd }
    var currentIndex: Int { base.currentIndex }

    mutating func decodeNil() throws -> Bool { try base.decodeNil() }
    mutating func decode<Value: Decodable>(_ type: Value.Type) throws -> Value {
        try base.decode(Watched<Value>.self).value
    }

    mutating func nestedContainer<Inner: CodingKey>(keyedBy type: Inner.Type) throws -> KeyedDecodingContainer<Inner> {
        try superDecoder().container(keyedBy: type)
    }

    mutating func nestedUnkeyedContainer() throws -> any UnkeyedDecodingContainer {
        try superDecoder().unkeyedContainer()
    }
    mutating func superDecoder() throws -> any Decoder { WatchingDecoder(base: try base.superDecoder()) }
}

import StubwrightSampling
import StubwrightStubs

/// Which keys a model asks for. A wrong key on an optional property throws nothing, so it shows only this way.
///
/// The model is decoded through a layer that watches and passes everything on. No test's verdict rests on that run.
final class KeyLog: @unchecked Sendable {
    @TaskLocal fileprivate static var current: KeyLog?

    /// By path, since a model may open one object several times.
    private var positions: [[String]: Int] = [:]
    private var uses: [KeyUse] = []
    /// Set only where usage is recorded, which needs more than keys.
    private var root: ModelTrace?

    static func uses<Model: Decodable>(by type: Model.Type, decoder: JSONDecoder, of data: Data) -> [KeyUse] {
        let log = KeyLog()
        return log.watches(type, decoder: decoder, in: data) ? log.uses : []
    }

    /// Nil where the model refuses the data.
    static func trace<Model: Decodable>(of type: Model.Type, decoder: JSONDecoder, in data: Data) -> ModelTrace? {
        let log = KeyLog()
        log.root = ModelTrace()
        return log.watches(type, decoder: decoder, in: data) ? log.root : nil
    }

    fileprivate static func trace(at decoder: any Decoder) -> ModelTrace? {
        current?.root?.entering(decoder.codingPath.words)
    }

    /// False where the model refuses the data.
    private func watches<Model: Decodable>(_ type: Model.Type, decoder: JSONDecoder, in data: Data) -> Bool {
        Self.$current.withValue(self) { (try? decoder.decode(Watched<Model>.self, from: data)) != nil }
    }

    fileprivate func open(_ decoder: any Decoder) throws -> Int {
        let path: [String] = decoder.codingPath.words
        if let known = positions[path] { return known }
        let keys: [String] = try decoder.container(keyedBy: AnyKey.self).allKeys.map(\.stringValue).sorted()
        positions[path] = uses.count
        uses.append(KeyUse(path: path, present: keys))
        root?.entering(path).present = Set(keys)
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
    static var isLeaf: Bool { isPlain || Value.self == Date.self || Value.self == URL.self || Value.self == Data.self }
    static var isPlain: Bool { Value.self is any Numeric.Type || Value.self == String.self || Value.self == Bool.self }

    init(from decoder: any Decoder) throws {
        let trace: ModelTrace? = KeyLog.trace(at: decoder)
        trace?.types.append(Value.self)
        do {
            value =
                Self.isLeaf
                ? try decoder.singleValueContainer().decode(Value.self)
                : try Value(from: WatchingDecoder(base: decoder))
        } catch {
            trace?.failures += 1
            throw error
        }
        guard let trace else { return }
        let result: Any = value
        trace.result = { ModelTrace.leaves(of: result) }
        trace.isPlain = trace.isPlain || Self.isPlain
        let mirror = Mirror(reflecting: result)
        trace.isEnum = trace.isEnum || mirror.displayStyle == .enum
        guard trace.present != nil else { return }
        trace.enumProperties += mirror.children.map { Mirror(reflecting: $0.value) }.filter { $0.displayStyle == .enum }
            .map(\.subjectType)
    }
}

private struct WatchingDecoder: Decoder, SingleValueDecodingContainer {
    let base: any Decoder

    var codingPath: [any CodingKey] { base.codingPath }
    var userInfo: [CodingUserInfoKey: Any] { base.userInfo }

    func container<Key: CodingKey>(keyedBy type: Key.Type) throws -> KeyedDecodingContainer<Key> {
        let log: KeyLog = KeyLog.current ?? KeyLog()
        let object: KeyedDecodingContainer<Key> = try base.container(keyedBy: type)
        let trace: ModelTrace? = KeyLog.trace(at: base)
        trace?.known.formUnion(object.allKeys.map(\.stringValue))
        return KeyedDecodingContainer(
            WatchingObject(base: object, log: log, position: try log.open(base), trace: trace))
    }

    func unkeyedContainer() throws -> any UnkeyedDecodingContainer {
        let array = WatchingArray(base: try base.unkeyedContainer())
        KeyLog.trace(at: base)?.isArray = true
        return array
    }

    func singleValueContainer() -> any SingleValueDecodingContainer { self }
    func decodeNil() -> Bool { (try? base.singleValueContainer().decodeNil()) ?? false }
    func decode<Value: Decodable>(_ type: Value.Type) throws -> Value { try Watched<Value>(from: base).value }
}

private struct WatchingObject<Key: CodingKey>: KeyedDecodingContainerProtocol {
    let base: KeyedDecodingContainer<Key>
    let log: KeyLog
    let position: Int
    let trace: ModelTrace?

    var codingPath: [any CodingKey] { base.codingPath }

    var allKeys: [Key] {
        trace?.listsKeys = true
        return base.allKeys.map(noting)
    }

    private func noting(_ key: Key) -> Key {
        log.note(key, in: position)
        trace?.asks[key.stringValue, default: 0] += 1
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

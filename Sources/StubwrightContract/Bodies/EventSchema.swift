import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// What a contract says of the events of a stream. Only OpenAPI 3.2 has a rule for that, so this also knows the habits
/// of earlier contracts.
package struct EventSchema: Sendable {
    /// The schema of the list of all events.
    package private(set) var list: Node?
    /// The schema of each one.
    package private(set) var each: Node?
    /// Whether those describe an event's fields, as in `{event, data}`. Otherwise they describe its data.
    package private(set) var describesFields: Bool = false
    /// Whether that is a guess from the keys, which a stream may overrule.
    private var isGuessed: Bool = false

    /// For a stream of which nothing is said.
    package init() {}

    /// Nil for a body that is encrypted whole, and so shows no events.
    package init?(_ content: MediaContent, version: Contract.Version, validator: Validator) {
        let whole: SchemaOutline = validator.outline(at: content.schema)
        guard (try? content.schema.map(validator.schema(at:))?.conjuncts.encryptedDeclaration()) == nil else {
            return nil
        }
        let isList: Bool = whole.types.subtracting(.null) == .array
        list = isList || (content.itemSchema != nil && whole.types.contains(.array)) ? content.schema : nil
        each =
            content.itemSchema ?? (isList || whole.schemas.contains(where: \.standsForAnyStream) ? nil : content.schema)
        let event: SchemaOutline = outline(by: validator)
        let keys: [Keywords.Property] = event.schemas.flatMap(\.keywords.properties)
        let strays: [Keywords.Property] = keys.filter { !EventStream.fieldNames.contains($0.name.text.string) }
        guard event.types.contains(.object), strays.allSatisfy({ $0.requirement == nil }) else { return }
        let hasData: Bool = keys.contains { $0.name.text.equals("data") }
        if content.itemSchema != nil {
            describesFields = hasData || strays.isEmpty
        } else if hasData, strays.isEmpty,
            (isList && version == .openAPI32) || event.property("data").schemas.contains(where: \.holdsJSON)
        {
            describesFields = true
        } else {
            isGuessed = (strays.isEmpty ? [keys] : event.schemas.map { Array($0.keywords.properties) }).contains {
                let names: Set<String> = Set($0.map(\.name.text.string))
                return names.isSuperset(of: ["event", "data"]) && names.isSubset(of: EventStream.fieldNames)
            }
            describesFields = isGuessed
        }
    }

    /// Settles what the contract left open, by the data of a stream's events and whether any of them has a name.
    mutating func settle(by data: Node, hasNames: Bool, validator: Validator) {
        // Some APIs repeat `event` and `data` as keys of their JSON.
        let repeatsFields: (Cursor) -> Bool = { value in
            [value["event"], value["data"]].count { $0 != nil } >= (hasNames ? 2 : 1)
        }
        if isGuessed, data.cursor.items.contains(where: repeatsFields) || fitsKeys(ofEach: data.items, by: validator) {
            describesFields = false
        }
        let types: TypeSet = outline(by: validator).types
        if each == nil, !describesFields, data.child("0")?.kind == .array, types == .any || !types.contains(.array) {
            (each, list) = (list, nil)
        }
    }

    /// Whether the JSON of named events has the schema's own keys, though no one event has both `event` and `data`. That
    /// is slight evidence, so it does not count against a schema that lists names, or that expects such a key in `data`.
    private func fitsKeys(ofEach values: [Node], by validator: Validator) -> Bool {
        let event: SchemaOutline = outline(by: validator)
        guard event.property("event").schemas.allSatisfy({ $0.listedValues == nil }) else { return false }
        let required: Set<String> = Set(
            event.schemas.flatMap(\.keywords.properties).filter { $0.requirement != nil }.map(\.name.text.string))
        let telling: Set<String> = Set(["event", "data"]).subtracting(event.property("data").propertyNames)
        let keys: [Set<String>] = values.map { Set($0.members.map(\.name)) }
        return values.allSatisfy { $0.kind == .object } && keys.contains { !$0.isDisjoint(with: telling) }
            && keys.allSatisfy { $0.isSuperset(of: required) && $0.isSubset(of: EventStream.fieldNames) }
    }

    /// All that applies to one event.
    package func schemas(by validator: Validator) -> [Schema] {
        (each.map { [validator.schema(at: $0)] } ?? [])
            + (list.map { validator.schema(at: $0).conjuncts.schemas(ofItem: 0) } ?? [])
    }

    func outline(by validator: Validator) -> SchemaOutline { validator.outline(of: schemas(by: validator)) }

    /// The outline of the data of an event with this name, or with any.
    func dataOutline(ofEventNamed name: UnsafeBytes? = nil, by validator: Validator) -> SchemaOutline {
        let event: SchemaOutline = outline(by: validator)
        guard describesFields else { return event }
        let own: [Schema] = event.schemas.filter { schema in
            let lists: [[Node]] = [schema].schemas(ofProperty: "event").flatMap(\.conjuncts).compactMap(\.listedValues)
            return lists.contains { $0.count == 1 && name.map($0[0].cursor.text.equals) == true }
        }
        let narrowed: SchemaOutline = validator.outline(of: own).property("data")
        return narrowed.schemas.isEmpty ? event.property("data") : narrowed
    }

    /// The schemas of the JSON in the data, where the contract has that as a string.
    func contentSchemas(by validator: Validator) -> [Schema] {
        dataOutline(by: validator).schemas.compactMap(\.content)
    }

    /// Whether a client would ignore this event's `retry`, which can only be digits, whatever its schema allows.
    package func ignoresRetry(of event: JSON) -> Bool {
        guard describesFields, let retry = event["retry"], retry != .null else { return false }
        let text: String = if case .string(let text) = retry { text } else { retry.text() }
        return text.isEmpty || !text.utf8.allSatisfy(\.isASCIIDigit)
    }

    /// The stream that an example stands for: its own text, one event, or a list of either.
    package func text(ofExample example: Node) -> String {
        (example.kind == .array ? example.items : [example]).map { text(of: JSON($0)) }.joined()
    }

    /// One event, from a value of its schema. A string that is a stream already only gets its last blank line.
    package func text(of value: JSON) -> String {
        if case .string(let text) = value, let last = text.withUTF8Bytes({ EventStream($0).events.last }) {
            return text + (last.isFinished ? "" : text.utf8.last == 0x0A ? "\n" : "\n\n")
        }
        let event: JSON = describesFields && value["data"] != nil ? value : ["data": value]
        return EventStream.text(
            ofEvent: EventStream.fieldNames.compactMap { name -> (name: String, value: String)? in
                switch event[name] {
                case _ where name == "retry" && ignoresRetry(of: event): nil
                case .string(let text)?: (name, text)
                case let other? where other != .null || name == "data": (name, other.text())
                default: nil
                }
            })
    }
}

extension Schema {
    /// Generators write these for a stream of which they know nothing: raw bytes, and the class behind one in Spring.
    fileprivate var standsForAnyStream: Bool { isOpaque || keywords.format == .byte || name == "SseEmitter" }
}

extension Contract {
    /// Nil unless the content is an event stream.
    package func eventSchema(of content: MediaContent) -> EventSchema? {
        guard content.mediaType.format == .eventStream else { return nil }
        return withValidator { EventSchema(content, version: version, validator: $0) }
    }

    /// The `contentSchema`s of a stream's data, to which no other walk of its schema leads.
    func eventContentSchemas(of content: MediaContent) -> [Node] {
        eventSchema(of: content).map { events in withValidator { events.contentSchemas(by: $0).map(\.node) } } ?? []
    }
}

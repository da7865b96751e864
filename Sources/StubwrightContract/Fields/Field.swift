import StubwrightDocument
import StubwrightSchema

/// The objects that an OpenAPI description is made of. `fields` is the table of what each may hold.
enum ObjectType: UInt8, Sendable {
    case contract, info, contact, license, server, serverVariable, components, paths, pathItem, operation
    case parameter, requestBody, content, mediaType, encoding, responses, response, header
    case schema, discriminator, encryption, securityScheme, requirement
    case externalDocs, callback, example, link, tag, xml, flows, flow

    /// As in "is not a field of an operation".
    var noun: String {
        switch self {
        case .contract: "an OpenAPI description"
        case .info, .contact, .license, .components, .paths, .content, .responses, .externalDocs, .xml, .flows:
            "\(self)".quoted
        case .server, .parameter, .response, .header, .schema, .discriminator, .callback, .link, .tag, .flow:
            "a \(self)"
        case .operation, .encoding, .example: "an \(self)"
        case .serverVariable: "a server variable"
        case .pathItem: "a path item"
        case .requestBody: "a request body"
        case .mediaType: "a media type's entry"
        case .encryption: "x-encrypted"
        case .securityScheme: "a security scheme"
        case .requirement: "a security requirement"
        }
    }

    /// Whether whatever reads this object follows a `$ref` in its place.
    var canBeReference: Bool {
        switch self {
        case .server, .serverVariable, .encoding, .discriminator, .encryption, .requirement, .contract: false
        default: true
        }
    }
}

/// What a field's value must look like.
struct Shape: Equatable, Sendable {
    enum Form: Sendable {
        case one, list
        /// An object whose keys are names that the author chose.
        case map
    }

    enum Value: Equatable, Sendable {
        case text, flag, number
        /// Text that may be spelled like a number or a flag.
        case scalar
        /// Anything, such as an example.
        case data
        case word(Vocabulary)
        case object(ObjectType)
    }

    var form: Form = .one
    let value: Value

    static let text: Shape = Shape(value: .text)
    static let scalar: Shape = Shape(value: .scalar)
    static let flag: Shape = Shape(value: .flag)
    static let number: Shape = Shape(value: .number)
    static let data: Shape = Shape(value: .data)
    static func word(_ words: Vocabulary) -> Shape { Shape(value: .word(words)) }
    static func one(_ type: ObjectType) -> Shape { Shape(value: .object(type)) }
    static func list(_ type: ObjectType) -> Shape { Shape(form: .list, value: .object(type)) }
    static func list(of value: Value) -> Shape { Shape(form: .list, value: value) }
    static func map(_ type: ObjectType) -> Shape { Shape(form: .map, value: .object(type)) }
    static func map(of value: Value) -> Shape { Shape(form: .map, value: value) }

    /// The shape of one item or entry.
    var element: Shape { Shape(value: value) }

    var objectType: ObjectType? { if case .object(let type) = value { type } else { nil } }

    /// As in "must be a list".
    var noun: String {
        guard form == .one else { return form == .list ? "a list" : "an object" }
        switch value {
        case .text, .scalar, .word, .data: return "text"
        case .flag: return "true or false"
        case .number: return "a number"
        case .object: return "an object"
        }
    }

    /// Whether a value could be meant for this shape, which a guess at its key's meaning needs.
    func fits(_ node: Node) -> Bool {
        guard form == .one else { return node.kind == .object || (form == .list && node.kind == .array) }
        switch value {
        case .data: return true
        case .text, .word: return node.kind == .string
        case .scalar: return node.scalarText != nil
        case .flag: return node.meantFlag != nil
        case .number: return node.scalarText.flatMap(Double.init) != nil
        case .object(let type): return node.kind == .object || (type == .schema && node.kind == .boolean)
        }
    }
}

/// A set of words that a field chooses from.
enum Vocabulary: Sendable {
    case place, keyPlace, style, collectionFormat, schemeType, urlScheme

    func words(in version: Contract.Version?) -> [String] {
        switch self {
        case .place:
            Parameter.Place.allCases.map(\.rawValue) + (version == .swagger2 ? ["body", "formData"] : [])
        case .keyPlace: ["header", "query", "cookie"]
        case .style: Serialization.Style.allCases.map(\.rawValue)
        case .collectionFormat: ["csv", "ssv", "tsv", "pipes", "multi"]
        case .schemeType: ["apiKey", "http", "basic", "oauth2", "openIdConnect", "mutualTLS"]
        case .urlScheme: ["http", "https", "ws", "wss"]
        }
    }
}

/// One row of the table.
struct Field: Sendable {
    let name: StaticString
    fileprivate let length: Int
    let shape: Shape
    /// Where it takes effect. A field of a later version mostly does in earlier ones too, since its author means it.
    /// Nil for every version, and for plain JSON Schema.
    var versions: ClosedRange<Contract.Version>?
    /// No verdict depends on it.
    var isProse: Bool = false
    /// Set where the schema compiler reads the value, and so is the one to refuse a wrong shape.
    var keyword: Keyword?
    /// The only type of value that a keyword constrains.
    var appliesTo: TypeSet = .any

    init(_ name: StaticString, _ shape: Shape, in versions: ClosedRange<Contract.Version>? = nil) {
        self.name = name
        length = name.utf8CodeUnitCount
        self.shape = shape
        self.versions = versions
    }

    init(_ name: StaticString, _ shape: Shape, for type: TypeSet) {
        self.init(name, shape)
        appliesTo = type
    }

    static func prose(_ name: StaticString, _ shape: Shape = .scalar) -> Field {
        var field = Field(name, shape)
        field.isProse = true
        return field
    }

    func applies(in version: Contract.Version?) -> Bool {
        versions.map { range in version.map(range.contains) ?? false } ?? true
    }
}

extension ClosedRange<Contract.Version> {
    static var swagger: Self { .swagger2 ... .swagger2 }
    static var openAPI3: Self { .openAPI30 ... .openAPI32 }
    static var since31: Self { .openAPI31 ... .openAPI32 }
    static var anyContract: Self { .swagger2 ... .openAPI32 }
}

extension [Field] {
    func named(_ name: UnsafeBytes) -> Field? {
        var index = 0
        // A plain loop, since an app's tests run this in a debug build for every key of their contract.
        while index < count {
            if self[index].length == name.count, name.equals(self[index].name) { return self[index] }
            index += 1
        }
        return nil
    }
}

extension Node {
    /// A flag, or a word or digit that stands for one. YAML 1.1 reads `yes` and `on` as true.
    var meantFlag: Bool? {
        guard kind != .boolean else { return bool }
        switch scalarText?.trimmed.lowercased() {
        case "true", "yes", "y", "on", "1": return true
        case "false", "no", "n", "off", "0": return false
        default: return nil
        }
    }
}

import StubwrightContract
import StubwrightDocument
import StubwrightSchema

/// One name in a URL or among the headers: a parameter, or a property of one that is spread over the query.
struct Field {
    /// Equal for the same field in two versions.
    let key: String
    let title: String
    let node: Node
    let schema: Node?
    let isRequired: Bool
    /// The one that it is, or belongs to.
    let parameter: Parameter

    init(_ parameter: Parameter, at endpoint: Endpoint? = nil) {
        let name: String =
            switch parameter.place {
            case .path: endpoint?.position(ofParameter: parameter.name).map { String($0) } ?? parameter.name
            case .header: parameter.name.lowercased()
            case .querystring: ""
            case .query, .cookie: parameter.name
            }
        key = "\(parameter.place.rawValue) \(name)"
        title = parameter.title
        node = parameter.node
        schema = parameter.schema
        isRequired = parameter.isRequired
        self.parameter = parameter
    }

    private init(property: Node, of parameter: Parameter, isRequired: Bool) {
        let name: String = property.string ?? ""
        key = "query \(name)"
        title = "the query parameter \(name.quoted)"
        node = property
        schema = property.parent?[name]
        self.isRequired = isRequired
        self.parameter = parameter
    }

    var isJSON: Bool { parameter.content?.type.isJSON == true }

    var credential: Security.Credential { .key(name: key.split(atFirst: " ").after ?? "", place: parameter.place) }

    /// The properties of an object that is exploded into the query, where its own name never appears. Otherwise itself.
    func spread(by outline: SchemaOutline?) -> [Field] {
        guard parameter.place == .query, parameter.content == nil, parameter.serialization.style == .form,
            parameter.serialization.explodes, let outline, outline.types.subtracting(.null) == .object,
            !outline.declaredKeys.isEmpty
        else { return [self] }
        let parts: [Schema] = outline.schemas.first?.conjuncts ?? []
        return outline.declaredKeys.map { key in
            let isNeeded: Bool = parts.contains { $0.keywords.property(named: key.cursor.text)?.requirement != nil }
            return Field(property: key, of: parameter, isRequired: isRequired && isNeeded)
        }
    }
}

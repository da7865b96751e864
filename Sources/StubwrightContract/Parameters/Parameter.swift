import StubwrightDocument
import StubwrightHTTP

/// A parameter of an operation, or a header of a response, with the defaults of its OpenAPI version filled in.
package final class Parameter: Sendable {
    package enum Place: String, CaseIterable, Sendable {
        case path, query, querystring, header, cookie
    }

    package let name: String
    package let place: Place
    package let node: Node
    package let isRequired: Bool
    /// In Swagger 2.0, the parameter is its own schema.
    package let schema: Node?
    /// Set where `content` describes the value, in place of a style.
    package let content: (type: MediaType, node: Node)?
    package let serialization: Serialization
    /// As in `the query parameter "limit"`.
    package let title: String

    /// Nil for Swagger 2.0's `body` and `formData`, which are the request's body, and for the headers that OpenAPI 3
    /// describes by other means and says to ignore here.
    package convenience init?(_ node: Node, in contract: Contract) {
        guard let name = node["name"]?.scalarText, let place = node["in"]?.string.flatMap(Place.init),
            contract.version == .swagger2 || place != .header
                || !["accept", "content-type", "authorization"].contains(name.lowercased())
        else { return nil }
        self.init(name, place, node, in: contract)
    }

    init(_ name: String, _ place: Place, _ node: Node, in contract: Contract) {
        self.name = name
        self.place = place
        self.node = node
        title =
            switch place {
            case .path, .query: "the \(place.rawValue) parameter \(name.quoted)"
            case .querystring: "the query string"
            case .header, .cookie: "the \(place.rawValue) \(name.quoted)"
            }
        isRequired = node["required"]?.bool == true
        content = node["content"].flatMap { try? contract.resolve($0) }?.members.first.map {
            (MediaType($0.name), (try? contract.resolve($0.value)) ?? $0.value)
        }
        schema = node["schema"] ?? content?.node["schema"] ?? (contract.version == .swagger2 ? node : nil)
        serialization =
            contract.version == .swagger2
            ? Serialization(swagger: node, isNamed: place == .query)
            : Serialization(node, usual: place == .path || place == .header ? .simple : .form)
    }

    var escaping: Escaping {
        switch place {
        case .path, .querystring: .percent
        case .query: .form
        case .header: .verbatim
        case .cookie: serialization.style == .cookie ? .verbatim : .percent
        }
    }
}

/// How an array or an object is laid out as text.
package struct Serialization: Equatable, Sendable {
    package enum Style: String, CaseIterable, Sendable {
        case simple, label, matrix, form, cookie, spaceDelimited, pipeDelimited, deepObject
    }

    package let style: Style
    let explodes: Bool
    /// What stands between items that are not exploded. Swagger 2.0 can give one for each level of nested arrays.
    package let delimiters: [Unicode.Scalar]

    /// Whether an entry of `encoding` gives its field a style, which then replaces its content type.
    static func isStated(in entry: Node) -> Bool {
        ["style", "explode", "allowReserved"].contains { entry[$0] != nil }
    }

    /// From a parameter, a header or an entry of `encoding`.
    package init(_ node: Node?, usual: Style) {
        style = node?["style"]?.string.flatMap(Style.init) ?? usual
        explodes = node?["explode"]?.bool ?? (style == .form || style == .cookie) || style == .deepObject
        delimiters = [style == .spaceDelimited ? " " : style == .pipeDelimited ? "|" : ","]
    }

    init(swagger node: Node, isNamed: Bool) {
        let names: [String: Unicode.Scalar] = ["ssv": " ", "tsv": "\t", "pipes": "|"]
        style = isNamed ? .form : .simple
        explodes = node["collectionFormat"]?.string == "multi"
        delimiters = sequence(first: node) { $0["items"].flatMap { $0["type"]?.string == "array" ? $0 : nil } }
            .prefix(FieldTree.deepest).map { names[$0["collectionFormat"]?.string ?? ""] ?? "," }
    }
}

extension Contract {
    /// Those that a response or an entry of `encoding` declares. OpenAPI says to ignore `Content-Type` among them.
    package func headers(of owner: Node) throws(Finding) -> [Parameter] {
        var headers: [Parameter] = []
        for member in try owner["headers"].map(resolve)?.members ?? []
        where member.name.lowercased() != "content-type" {
            headers.append(Parameter(member.name, .header, try resolve(member.value), in: self))
        }
        return headers
    }
}

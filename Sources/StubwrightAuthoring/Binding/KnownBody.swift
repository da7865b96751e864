import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// A JSON body that a contract describes, with what a file is compared to.
struct KnownBody {
    /// The schema, or one branch of it if it is a union. A file is one of those, and not a blend of them.
    struct Form {
        let schema: WrittenSchema
        let outline: SchemaOutline
    }

    let candidate: Binder.Candidate
    let schema: WrittenSchema
    let forms: [Form]
    let validator: Validator
    /// The words of the operation's id, of its path, of the schema's name, and of a summary as short as a name.
    var names: [Set<String>]
    /// The words that stand before "request" where that is a thing of the API's, as in a friend request.
    let requestKinds: [String]

    static func all(of operation: APIOperation, in contract: Contract, validator: Validator) -> [KnownBody] {
        let path: String = operation.path.split(atEach: "/").filter { !$0.hasPrefix("{") }.joined(separator: " ")
        let summary: [String] = [operation.node["summary"]?.string ?? ""].filter { Words.split($0).count <= 8 }
        let keys: [ResponseKey] = ((try? contract.responses(of: operation)) ?? []).map(\.key).filter {
            !HTTPResponse.hasNoBody(status: $0.status ?? 200, method: operation.method)
        }
        return (keys.map(BodyPart.response) + [.request]).compactMap { part in
            guard let written = (try? contract.body(part, of: operation))?.content(for: .json)?.schema else {
                return nil
            }
            let reference: String = (written["$ref"] ?? written["items"]?["$ref"])?.string ?? ""
            let schema = WrittenSchema(written, in: contract.registry)
            let names: [String] = [operation.operationID ?? "", path, reference.split(atEach: "/").last ?? ""]
            let spoken: [[String]] = (part == .request ? [] : names).map { Words.split($0).map(Words.singular) }
            return KnownBody(
                candidate: Binder.Candidate(contract: contract.name, operation: operation, part: part), schema: schema,
                forms: forms(of: schema, validator: validator, depth: 0), validator: validator,
                names: (names + summary).map {
                    Set(NameMatcher.words(in: $0)).subtracting(["get", "post", "yaml", "yml"])
                },
                requestKinds: spoken.flatMap { zip($0, $0.dropFirst()).filter { $1 == "request" }.map(\.0) })
        }
    }

    private static func forms(of schema: WrittenSchema, validator: Validator, depth: Int) -> [Form] {
        let keywords: Keywords = validator.schema(at: schema.node).keywords
        guard depth < 2, keywords.properties.isEmpty, keywords.conjunctions.isEmpty,
            let branches = keywords.oneOf ?? keywords.anyOf, !branches.isEmpty
        else { return [Form(schema: schema, outline: validator.outline(at: schema.node))] }
        return branches.flatMap {
            forms(of: WrittenSchema($0.node, in: validator.registry), validator: validator, depth: depth + 1)
        }
    }
}

import StubwrightDocument
import StubwrightHTTP
import StubwrightSchema

/// The schemas that say which parts of one body or head are secret.
package struct SecretMarks: Sendable {
    let validators: ValidatorPool?
    /// What the body should have fitted. These count where it was read by none, as under a wrong `Content-Type`.
    var own: [Node] = []
    /// The operation's other schemas. What they mark is secret wherever no schema describes a value.
    var others: [Node] = []
    /// The parameters and headers, with their names.
    var parameters: [(name: String, schema: Node)] = []

    package init(_ validators: ValidatorPool? = nil, own: [Node] = []) {
        self.validators = validators
        self.own = own
    }
}

extension Contract {
    /// For the URL and the headers of a request or its response.
    func marks(ofHeadOf operation: APIOperation?) -> SecretMarks {
        guard let operation else { return SecretMarks(validators) }
        return memos.marks.value(for: operation.place) { readMarks(ofHeadOf: operation) }
    }

    private func readMarks(ofHeadOf operation: APIOperation) -> SecretMarks {
        var marks = SecretMarks(validators)
        let answers: [BodyDeclaration] = declaredResponses(of: operation)
        let parameters: [Parameter] =
            ((try? self.parameters(of: operation)) ?? []).compactMap { Parameter($0, in: self) }
            + answers.flatMap { (try? headers(of: $0.node)) ?? [] }
        marks.parameters = parameters.compactMap { parameter in parameter.schema.map { (parameter.name, $0) } }
        let request: BodyDeclaration? = try? requestBody(of: operation)
        marks.others = marks.parameters.map(\.schema) + ((request.map { [$0] } ?? []) + answers).flatMap(schemas(of:))
        return marks
    }

    func marks(for expectation: BodyExpectation) -> SecretMarks {
        var marks: SecretMarks = marks(ofHeadOf: expectation.place?.operation)
        if let content = expectation.content, let schema = content.schema ?? content.itemSchema {
            marks.own = [schema]
        } else if let (operation, part) = expectation.place {
            marks.own = (try? body(part, of: operation)).map(schemas(of:)) ?? []
        }
        return marks
    }

    private func declaredResponses(of operation: APIOperation) -> [BodyDeclaration] {
        ((try? responses(of: operation)) ?? []).compactMap { try? body(of: $0, in: operation) }
    }

    private func schemas(of declaration: BodyDeclaration) -> [Node] {
        declaration.contents.flatMap { [$0.schema, $0.itemSchema].compactMap { $0 } + eventContentSchemas(of: $0) }
    }
}

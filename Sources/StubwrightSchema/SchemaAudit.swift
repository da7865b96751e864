import StubwrightDocument

/// Looks over schemas that no payload may ever reach, for parts that are broken.
/// It keeps nothing that it compiles: for a large contract, that memory would cost more than the work.
package struct SchemaAudit {
    /// What the compiler notices on the audit's behalf.
    final class Log {
        /// Schemas that have been met and not yet read.
        var pending: [Schema] = []
    }

    private let compiler: Compiler
    private let log: Log = Log()
    private var loops: ConjunctionLoops = ConjunctionLoops()
    private let judge: any EncryptionJudge
    /// The findings that evaluation would give if it reached them.
    package private(set) var defects: [Finding] = []

    /// References are not followed into the schemas in `visitedElsewhere`, which the caller visits one by one.
    package init(registry: Registry, judge: any EncryptionJudge, visitedElsewhere: [Node]) {
        compiler = Compiler(registry: registry)
        self.judge = judge
        for node in visitedElsewhere { _ = compiler.schema(at: node) }
        compiler.auditLog = log
    }

    /// Takes in this schema and all that it can reach.
    package mutating func visit(_ node: Node) {
        _ = compiler.subschema(at: node.cursor, in: node.document)
        while let schema = log.pending.popLast() {
            let node: Node = schema.node
            do {
                // First, so that no lesser defect of the same schema hides a faulty declaration.
                if let declaration = node.cursor["x-encrypted"],
                    let plaintext = try judge.plaintextSchema(of: node.document.node(declaration))
                {
                    _ = compiler.schema(at: plaintext)
                }
                var reader = KeywordReader(node, compiler: compiler)
                try reader.read()
                if let target = reader.keywords.reference, isCircular(target) {
                    defects.append(.circular(target.node))
                }
            } catch {
                defects.append(error)
            }
        }
    }

    private mutating func isCircular(_ schema: Schema) -> Bool {
        let node: Node = schema.node
        guard node.cursor.keys.contains(where: { [.ref, .allOf].contains(Keyword($0.text)) }) else { return false }
        // Compiling these for good would make every inner schema pending a second time.
        let known: Int = log.pending.count
        let isCircular: Bool = loops.isCircular(schema)
        log.pending[known...] = log.pending[known...].filter(compiler.isEntryPoint)[...]
        return isCircular
    }
}

extension Finding {
    static func circular(_ schema: Node) -> Finding {
        Finding(
            .unresolvedReference, "this schema refers back to itself without going into the data, so it has no meaning",
            at: schema.keyLocation, pointer: schema.pointer)
    }
}

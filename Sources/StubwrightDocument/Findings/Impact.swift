/// Whom a change between two versions of a contract reaches, and the proof.
package struct Impact: Hashable, Sendable {
    /// Each as `GET /books/{id}`.
    package var operations: [String]
    /// As compact JSON text: a message that one version accepts and the other refuses, and what it is a part of.
    package var witness: String?

    package init(operations: [String], witness: String? = nil) {
        self.operations = operations
        self.witness = witness
    }
}

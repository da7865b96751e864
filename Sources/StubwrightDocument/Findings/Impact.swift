/// Whom a change between two versions of a contract reaches, and the proof.
package struct Impact: Hashable, Sendable {
    /// Each as `GET /books/{id}`.
    package var operations: [String]
    /// A message that one version accepts and the other refuses, and what it is a part of.
    package var witness: JSON?

    package init(operations: [String], witness: JSON? = nil) {
        self.operations = operations
        self.witness = witness
    }
}

/// One request in a responder's journal, and what became of it.
package struct RequestRecord<Entry: TableEntry>: Sendable {
    package enum Fate: Sendable {
        case answered(by: Entry)
        /// No entry answered, and the request's host is let through. Sending it on is the adapter's job.
        case passedThrough
        case missed(Miss<Entry>)
    }

    package let request: ReceivedRequest<Entry.Original>
    package let fate: Fate
    /// The responder's `optionsVersion` when the request was read.
    let optionsVersion: Int

    /// The entry that answered.
    package var entry: Entry? {
        if case .answered(let entry) = fate { entry } else { nil }
    }

    /// Whether the request called an operation: that of the entry which answered, or else the one that it fits best.
    package func isFor(_ operation: OperationID) -> Bool {
        if case .operation(let answered)? = entry?.target { return answered == operation }
        return request.reading?.isTaken(for: operation) == true
    }
}

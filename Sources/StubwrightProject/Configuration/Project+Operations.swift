import StubwrightContract
import StubwrightDocument

extension Project {
    /// What the entry's `operations` lists, in the contract's order, or else every operation that an app can request.
    /// Throws, at its line in the configuration, for a name that the contract lacks.
    package func calledOperations(of entry: ContractEntry, in contract: Contract) throws(Finding) -> [APIOperation] {
        guard let listed = try listedOperations(of: entry, in: contract) else { return contract.operations }
        return (contract.operations + contract.webhooks).filter(listed.contains)
    }

    /// Nil where the entry has no list.
    func listedOperations(of entry: ContractEntry, in contract: Contract) throws(Finding) -> Set<APIOperation>? {
        entry.operations.isEmpty ? nil : Set(try contract.operations(named: entry.operations))
    }
}

extension Contract {
    func operations(named mentions: [StubOutput.Mention]) throws(Finding) -> [APIOperation] {
        try mentions.map { (mention: StubOutput.Mention) throws(Finding) in
            do throws(Finding) {
                return try operation(named: mention.name)
            } catch {
                throw error.blaming(mention.location)
            }
        }
    }
}

extension Finding {
    /// An error about a name, as a fault of the configuration if that has a place for it, else of the command line.
    func blaming(_ place: Location?) -> Finding {
        location == nil ? Finding(place == nil ? .usage : .configuration, message, at: place, notes: notes) : self
    }
}

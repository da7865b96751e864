import StubwrightDocument

/// What an operation is called, other than by its identifier. Each name leads to the first operation that has it.
struct OperationAliases: Sendable {
    fileprivate var exact: [String: Int] = [:]
    /// For a title whose method is in any letter case, or that has spare spaces.
    fileprivate var titles: [String: Int] = [:]

    fileprivate init(_ operations: [APIOperation]) {
        for (position, operation) in operations.enumerated().reversed() {
            for case let name? in [operation.operationID, operation.title, operation.folderName] {
                exact[name] = position
            }
            titles[operation.title.trimmed] = position
        }
    }
}

/// Finding an operation by its identifier, by its `operationId`, or as "POST /users".
extension Contract {
    /// A failure has no location, since the name is the caller's.
    package func operation(named name: String) throws(Finding) -> APIOperation {
        if let found = operation(ifNamed: name) { return found }
        let isTitle: Bool = name.utf8.contains(UInt8(ascii: " "))
        let speller: Speller = (isTitle ? memos.titles : memos.identifiers).cached {
            Speller((operations + webhooks).map { isTitle ? $0.title : $0.identifier })
        }
        let hint: String = speller.nearest(to: name).map { "; the nearest is \($0.quoted)" } ?? ""
        guard let unreadable = unreadablePaths.first else {
            throw Finding(.unknownOperation, "\(self.name) has no operation \(name.quoted)\(hint)", at: nil)
        }
        throw unreadable.noting(Note("\(name.quoted) is not among the operations that could be read\(hint)"))
    }

    /// For a caller that reports no failure, and so need not pay for a search of the nearest name.
    package func operation(ifNamed name: String) -> APIOperation? {
        (positionsByIdentifier[name] ?? position(ofAlias: name)).map {
            $0 < operations.count ? operations[$0] : webhooks[$0 - operations.count]
        }
    }

    private func position(ofAlias name: String) -> Int? {
        let aliases: OperationAliases = memos.aliases.cached { OperationAliases(operations + webhooks) }
        let (method, path): (String, String?) = name.split(atFirst: " ")
        return aliases.exact[name] ?? aliases.titles["\(method.uppercased()) \(path?.trimmed ?? "")"]
    }
}

import StubwrightContract
import StubwrightDocument

/// Which bodies of an operation have a fixture that is meant to be valid.
package struct OperationCoverage: Sendable {
    package let operation: APIOperation
    /// Nil if the operation takes no body.
    package let requestFixtures: Int?
    package let responses: [(key: ResponseKey, fixtures: Int, hasBody: Bool)]
}

/// How many responses have a fixture, of those that have a body. The others need none.
package struct CoverageTotal: Sendable {
    package let covered: Int
    package let declared: Int

    package init(_ operations: [OperationCoverage]) {
        let counts: [Int] = operations.flatMap(\.responses).filter(\.hasBody).map(\.fixtures)
        covered = counts.filter { $0 > 0 }.count
        declared = counts.count
    }

    /// Rounded down, so that it never seems to reach a floor that it misses.
    package var percentage: Int { declared == 0 ? 100 : covered * 100 / declared }

    package var text: String {
        "fixtures cover \(covered) of \(declared.counted("response")) with a body (\(percentage)%)"
    }
}

extension Project {
    /// Of the operations that the app calls. Without a list of those, webhooks count too.
    package func coverage(of entry: ContractEntry, in contract: Contract, by fixtures: [Fixture]) throws(Finding)
        -> [OperationCoverage]
    {
        let listed: Set<APIOperation>? = try listedOperations(of: entry, in: contract)
        return contract.coverage(by: fixtures).filter { listed?.contains($0.operation) ?? true }
    }

    /// Over all of the project's contracts together. One that cannot be read leaves the total unknown.
    package func coverageFindings(floor: Double) -> [Finding] {
        let fixtures: [String: [Fixture]] = findFixtures().byContract
        var parts: [(entry: ContractEntry, operations: [OperationCoverage])] = []
        for entry in contracts {
            do {
                let contract: Contract = try checker(for: entry).contract
                if entry.operations.isEmpty, let unreadable = contract.unreadablePaths.first { return [unreadable] }
                for operation in try calledOperations(of: entry, in: contract) {
                    _ = try contract.responses(of: operation)
                }
                parts.append((entry, try coverage(of: entry, in: contract, by: fixtures[entry.name] ?? [])))
            } catch {
                if !isAboutFragment(error) { return [error] }
            }
        }
        let total = CoverageTotal(parts.flatMap(\.operations))
        guard Double(total.covered) * 100 < floor * Double(total.declared) else { return [] }
        let floorText: String = floor == Double(Int(floor)) ? "\(Int(floor))" : "\(floor)"
        let notes: [Note] = parts.map { Note(CoverageTotal($0.operations).text, at: Location(path: $0.entry.path)) }
        let finding = Finding(
            .lowCoverage, "\(total.text), which is below \(floorText)%",
            at: Location(path: configuration.path ?? parts[0].entry.path),
            notes: (parts.count > 1 ? notes : []) + [Note("`stubwright list` shows which have none")])
        return graded([finding])
    }
}

extension Contract {
    /// `fixtures` may hold those of other contracts too. Throws nothing: a part that cannot be read has no entry.
    package func coverage(by fixtures: [Fixture]) -> [OperationCoverage] {
        var counts: [Fixture.Subject: Int] = [:]
        for fixture in fixtures where fixture.binding.contract == name && !fixture.isInvalid {
            counts[fixture.binding.subject, default: 0] += 1
        }
        var covered: [Node: [BodyPart: Int]] = [:]
        for case (.body(let name, var part), let count) in counts {
            guard let operation = operation(ifNamed: name) else { continue }
            if case .response(let key) = part { part = .response((try? response(of: operation, for: key))?.key ?? key) }
            covered[operation.node, default: [:]][part, default: 0] += count
        }
        return (operations + webhooks).map { operation in
            let parts: [BodyPart: Int] = covered[operation.node] ?? [:]
            return OperationCoverage(
                operation: operation,
                requestFixtures: (try? requestBody(of: operation)).map { _ in parts[.request] ?? 0 },
                responses: ((try? responses(of: operation)) ?? []).map { response in
                    let hasBody: Bool = (try? body(of: response, in: operation))?.contents.isEmpty != true
                    return (response.key, parts[.response(response.key)] ?? 0, hasBody)
                })
        }
    }
}

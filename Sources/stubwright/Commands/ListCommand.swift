import StubwrightContract
import StubwrightDocument
import StubwrightProject

extension Option {
    fileprivate static let everyOperation: Option = Option(
        name: "--all", help: "list the operations that the contract's `operations` leaves out too")
}

extension Command {
    static let list: Command = Command(
        name: "list", summary: "list operations, and which responses have fixtures", usage: ["[--contract C] [--all]"],
        details: "An operation's identifier names its folder of fixtures and its member in generated code.",
        options: [.contract, .everyOperation] + Option.forReports, takesOperands: false,
        run: runList)
}

private typealias Listing = (entry: ContractEntry, operations: [OperationCoverage], leftOut: Int)

private func runList(_ arguments: Arguments) throws(Finding) -> ExitStatus {
    let project: Project = try arguments.project()
    let entries: [ContractEntry] = arguments.has(.contract) ? [try arguments.contract(in: project)] : project.contracts
    guard !entries.isEmpty else {
        throw .usage("there is no contract in \(project.path("contracts"))/; name one with --contract")
    }
    let byContract: [String: [Fixture]] = project.findFixtures().byContract
    var report = Report(findings: arguments.has(.contract) ? [] : project.problems)
    var listings: [Listing] = []
    for entry in entries {
        do {
            let contract: Contract = try project.checker(for: entry).contract
            let isOwn: Bool = project.entry(at: entry.path) != nil
            let fixtures: [Fixture] = isOwn ? byContract[entry.name] ?? [] : []
            let operations: [OperationCoverage] =
                arguments.has(.everyOperation) || !isOwn
                ? contract.coverage(by: fixtures)
                : try project.coverage(of: entry, in: contract, by: fixtures)
            listings.append((entry, operations, contract.operations.count + contract.webhooks.count - operations.count))
            report.findings += contract.unreadablePaths.map { $0.with(severity: .warning) }
        } catch {
            if arguments.has(.contract) || !project.isAboutFragment(error) { report.findings.append(error) }
        }
    }
    if arguments.reportFormat == .json {
        Console.output.write(
            JSONReport.render(report.masked(), extra: [JSON.Member("contracts", .array(listings.map(json)))]))
    } else if arguments.reportFormat != .text {
        return arguments.deliver(report)
    } else {
        Console.output.write(listings.map(table).joined(separator: "\n"))
        arguments.warn(report.findings)
    }
    return arguments.exitStatus(for: report)
}

private func table(_ listing: Listing) -> String {
    let rows: [[String]] = listing.operations.map { coverage in
        let parts: [(name: String, fixtures: Int)] =
            (coverage.requestFixtures.map { [("request", $0)] } ?? [])
            + coverage.responses.filter { $0.hasBody || $0.fixtures > 0 }.map { ($0.key.text, $0.fixtures) }
        let columns: [String] = [
            parts.filter { $0.fixtures > 0 }.map(\.name), parts.filter { $0.fixtures == 0 }.map(\.name),
            coverage.responses.filter { !$0.hasBody && $0.fixtures == 0 }.map(\.key.text),
        ].map { $0.isEmpty ? "-" : $0.joined(separator: " ") }
        return ["  " + coverage.operation.identifier, coverage.operation.title.printable] + columns
    }
    return "\(listing.entry.name.printable) (\(listing.entry.path.printable)): \(rows.count.counted("operation"))\n"
        + Table.render(
            rows.isEmpty ? [] : [["  IDENTIFIER", "OPERATION", "WITH FIXTURES", "WITHOUT", "NO BODY"]] + rows)
        + "  \(CoverageTotal(listing.operations).text)\n"
        + (listing.leftOut == 0 ? "" : "  `operations` leaves out \(listing.leftOut) more, which --all lists\n")
}

private func json(_ listing: Listing) -> JSON {
    let operations: [JSON] = listing.operations.map { coverage in
        [
            "identifier": .string(coverage.operation.identifier),
            "operationId": coverage.operation.operationID.map(JSON.string) ?? .null,
            "method": .string(coverage.operation.method),
            "path": .string(coverage.operation.path),
            "request": coverage.requestFixtures.map { ["fixtures": JSON($0)] } ?? .null,
            "responses": .array(
                coverage.responses.map {
                    ["status": .string($0.key.text), "fixtures": JSON($0.fixtures), "hasBody": .boolean($0.hasBody)]
                }),
        ]
    }
    let total = CoverageTotal(listing.operations)
    return [
        "name": .string(listing.entry.name), "file": .string(listing.entry.path),
        "coverage": ["covered": JSON(total.covered), "declared": JSON(total.declared)],
        "operations": .array(operations),
    ]
}

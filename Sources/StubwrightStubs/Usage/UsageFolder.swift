import Foundation
import StubwrightContract
import StubwrightDocument
import StubwrightUsage

/// Where a test run writes down what the app relies on.
package final class UsageFolder: Sendable {
    /// The one that `STUBWRIGHT_USAGE` names. Nil where nothing is to be recorded.
    @TaskLocal package static var current: UsageFolder? = ProcessInfo.processInfo.environment["STUBWRIGHT_USAGE"]
        .flatMap { $0.isEmpty ? nil : UsageFolder(path: $0) }

    private let url: URL
    /// The file of each operation's own record, which takes long to make for a large contract.
    private let described: Locked<[APIOperation: (name: String, text: String)]> = Locked([:])

    package init(path: String) { url = URL(fileURLWithPath: path, isDirectory: true) }

    /// Saves what `make` says of an operation, and the operation itself. Returns the text of the test's failure if that
    /// cannot be done, since a contract made from the rest would let the API break what was lost.
    package func save(
        about operation: APIOperation, in embedded: EmbeddedContract, _ make: () throws(Finding) -> UsageRecord?
    ) -> String? {
        let reason: String
        do {
            try FileManager.default.createDirectory(at: url, withIntermediateDirectories: true)
            try write(try description(of: operation, in: embedded))
            if let record = try make() { try write(record.file) }
            return nil
        } catch let finding as Finding {
            reason = embedded.text(of: finding)
        } catch {
            reason =
                "STUBWRIGHT_USAGE names \(url.path.quoted), which cannot be written to: \(error.localizedDescription)"
        }
        return "the usage of \(operation.title.printable) was not recorded: \(reason)"
    }

    private func description(of operation: APIOperation, in embedded: EmbeddedContract) throws(Finding) -> (
        name: String, text: String
    ) {
        if let known = described.withLock({ $0[operation] }) { return known }
        let file: (name: String, text: String) = try UsageRecord(describing: operation, in: try embedded.parsed()).file
        described.withLock { $0[operation] = file }
        return file
    }

    /// A file appears whole or not at all, and one of the same name has the same content.
    private func write(_ file: (name: String, text: String)) throws {
        let place: URL = url.appendingPathComponent(file.name)
        guard !FileManager.default.fileExists(atPath: place.path) else { return }
        try Data(file.text.utf8).write(to: place, options: .atomic)
    }
}

import StubwrightContract
import StubwrightDocument
import StubwrightHTTP
import StubwrightSampling

/// What `sample --write` would write.
package struct SamplePlan: Sendable {
    package var files: [NewFile] = []
    package var findings: [Finding] = []
}

extension Project {
    /// One that encrypts with the project's keys.
    package func sampler(
        for part: BodyPart, of operation: APIOperation, in contract: Contract, mediaType: MediaType?, seed: UInt64
    ) throws(Finding) -> Sampler {
        try Sampler(
            contract: contract, operation: operation, part: part, mediaType: mediaType, seed: seed, cipher: keyring)
    }

    /// A sample for each body that has no valid one among `fixtures`. None replaces a file. Nil stands for every operation,
    /// or for every body of one. A body that cannot be sampled is reported, and does not stop the rest.
    package func planMissingFixtures(
        of entry: ContractEntry, among fixtures: [Fixture], operation name: String?, part wanted: BodyPart?,
        mediaType: MediaType?, seed: UInt64
    ) throws(Finding) -> SamplePlan {
        guard self.entry(at: entry.path) != nil else { throw .foreignContract(entry) }
        let contract: Contract = try checker(for: entry).contract
        let only: APIOperation? = try name.map(contract.operation(namedByUser:))
        let folders = FixtureFolders(of: contract, in: self)
        var plan = SamplePlan(findings: only == nil ? contract.unreadablePaths : [])
        let covered: [OperationCoverage] =
            only == nil
            ? try coverage(of: entry, in: contract, by: fixtures)
            : contract.coverage(by: fixtures).filter { $0.operation == only }
        for coverage in covered {
            let operation: APIOperation = coverage.operation
            do throws(Finding) {
                for part in try missingParts(of: coverage, in: contract, wanted: wanted) {
                    do throws(Finding) {
                        // A body that was asked for by name must exist. Of the others, only those that do are meant.
                        let declared: BodyDeclaration? = try contract.body(part, of: operation)
                        let isDeclared: Bool = declared?.content(for: mediaType) != nil
                        guard isDeclared || (only != nil && wanted != nil) else { continue }
                        let file: NewFile? = try sample(
                            part, of: operation, in: contract, mediaType: mediaType, seed: seed, dates: entry.dates,
                            folders: folders)
                        if let file { plan.files.append(file) }
                    } catch {
                        plan.findings.append(error)
                    }
                }
            } catch {
                plan.findings.append(error)
            }
        }
        return plan
    }

    private func missingParts(of coverage: OperationCoverage, in contract: Contract, wanted: BodyPart?) throws(Finding)
        -> [BodyPart]
    {
        let declared: [BodyPart] = try contract.responses(of: coverage.operation).map { .response($0.key) }
        let covered: [BodyPart] =
            coverage.responses.filter { $0.fixtures > 0 }.map { .response($0.key) }
            + (coverage.requestFixtures ?? 0 > 0 ? [.request] : [])
        return (wanted.map { [$0] } ?? [.request] + declared).filter { !covered.contains($0) }
    }

    /// Nil for an empty body, and where a file has the name already.
    private func sample(
        _ part: BodyPart, of operation: APIOperation, in contract: Contract, mediaType: MediaType?, seed: UInt64,
        dates: DateHabits, folders: FixtureFolders
    ) throws(Finding) -> NewFile? {
        let sampler: Sampler = try sampler(for: part, of: operation, in: contract, mediaType: mediaType, seed: seed)
        let body: Body = try sampler.body(as: mediaType, indent: 2, dates: dates)
        let type: MediaType = body.mediaType ?? .json
        guard let fileExtension = type.fileExtension else {
            throw Finding(
                .noSample, "\(sampler.subject) is \(type.essence), which no file extension stands for",
                at: sampler.content.node.keyLocation, severity: .warning)
        }
        let stem: String = part.fileStem
        let file: String = folders.path(of: "\(stem).\(fileExtension)", for: operation)
        return system.kind(of: file) == .file || body.bytes.isEmpty ? nil : NewFile(file, body.fileBytes)
    }
}

extension Body {
    /// With the final line break that text files have, and that the checks pass over.
    package var fileBytes: [UInt8] {
        let type: MediaType = mediaType ?? .json
        let isText: Bool = [.json, .yaml, .form].contains(type.format) || type.type == "text"
        return isText && type.format != .eventStream ? bytes + [0x0A] : bytes
    }
}

import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// Fixtures that are broken on purpose, and that are at fault if they are not.
extension Project {
    /// `report` is what the check of `source` found.
    func expectFailure(_ report: Report, of fixture: Fixture, _ source: Source) -> Report {
        var outcome: Report = report
        let faults: [Finding] = faults(among: report.findings, of: fixture)
        guard faults.isEmpty else {
            outcome.findings = report.findings.filter(\.isFatal)
            if faults.allSatisfy({ $0.rule == .undeclaredMediaType }), let type = typeThatAllows(source, as: fixture) {
                let fileExtension: String = type.fileExtension.map { "to .\($0)" } ?? "that stands for that"
                outcome.findings = [
                    .unexpectedlyValid(
                        fixture, "only its extension is wrong: the contract allows its content as \(type.essence)",
                        notes: [
                            Note(
                                "break its content and change its extension \(fileExtension); "
                                    + "if the media type is the point, give `mediaType` in stubwright.yaml")
                        ])
                ]
            }
            return outcome
        }
        // Its fault may lie in the very part that could not be looked at.
        outcome.findings = report.findings.filter { $0.rule == .notDecrypted || $0.rule == .uncheckedBody }
        if outcome.findings.isEmpty {
            let notes: [Note] = report.findings.prefix(3).map { Note($0.message, at: $0.location) }
            let reason: String = notes.isEmpty ? "the contract allows it" : "it gets only warnings"
            outcome.findings = [.unexpectedlyValid(fixture, reason, notes: notes).retelling(report.findings.prefix(3))]
        }
        return outcome
    }

    private func faults(among findings: [Finding], of fixture: Fixture) -> [Finding] {
        let rules: RuleSettings = rules(at: fixture.path)
        return findings.filter { $0.severity == .error || rules.refuses([$0]) }
    }

    /// A declared media type as which a file would be valid, where only its extension says that it is of another.
    private func typeThatAllows(_ source: Source, as fixture: Fixture) -> MediaType? {
        guard !fixture.statesMediaType, case .body(let name, let part) = fixture.binding.subject,
            let own = fixture.binding.mediaType,
            let checker = try? checker(for: contract(named: fixture.binding.contract)),
            let operation = checker.contract.operation(ifNamed: name),
            let declaration = try? checker.contract.body(part, of: operation)
        else { return nil }
        return declaration.contents.map(\.mediaType).first { declared in
            let body = Body(source: source, mediaType: declared)
            return !source.isPlainly(own, andNot: declared)
                && faults(among: checker.findings(for: body, as: part, of: operation), of: fixture).isEmpty
        }
    }
}

extension Source {
    /// Whether the bytes show that they are of one type, where the other is one that a check takes any bytes for.
    fileprivate func isPlainly(_ own: MediaType, andNot declared: MediaType) -> Bool {
        let first: UInt8 = (try? decoded())?.text.trimmed.utf8.first ?? 0
        switch declared.format {
        case .json, .jsonSequence, .yaml, .multipart: return false
        case .xml: return first != "<" || own.subtype == "html"
        case .binary where own.format == .binary: return true
        case .binary: return bytes.isUTF8
        case .text, .csv, .form, .eventStream:
            guard declared.subtype != "html" else { return first != "<" }
            return first == "<" || (own.isJSON && first.isAny(of: "{[")) || !bytes.isUTF8
        }
    }
}

extension Finding {
    fileprivate static func unexpectedlyValid(_ fixture: Fixture, _ reason: String, notes: [Note]) -> Finding {
        Finding(
            .unexpectedlyValid, "this fixture is marked as invalid, but \(reason)", at: Location(path: fixture.path),
            pointer: "", notes: notes)
    }
}

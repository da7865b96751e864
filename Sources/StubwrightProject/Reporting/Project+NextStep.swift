import StubwrightDocument

extension Project {
    /// What to do about a finished report, as one line. Nil where there is nothing to do.
    /// - Parameter isWhole: whether the run covered the project. Only then is a baseline offered, and only a first one:
    ///   accepting must not become the answer to each new fault.
    package func nextStep(after report: Report, isWhole: Bool) -> String? {
        let errors: [Finding] = report.findings.filter { $0.severity == .error }
        let pressing: [Finding] = errors.isEmpty ? report.findings : errors
        guard let first = pressing.first(where: \.isFatal) ?? pressing.first else { return nil }
        if first.isFatal {
            let hasProject: Bool = configuration.path != nil || !contracts.isEmpty
            return isWhole && !hasProject && first.rule == .nothingChecked
                ? "Next, run `stubwright init` to set up a project."
                : "Next, mend what could not be checked; `stubwright explain \(first.rule.rawValue)` says how."
        }
        if pressing.contains(where: { $0.rule == .secret }) {
            return "Next, write REDACTED in place of each secret, and revoke any that is real."
        }
        if pressing.contains(where: \.rule.isMendable) {
            let command: String = isWhole ? "run `stubwright lint --fix`" : "run `stubwright lint --fix` on these"
            return "Next, \(command); it mends encoding, comments, trailing commas and layout."
        }
        if pressing.contains(where: \.isAboutNewFile) {
            return "Next, run `stubwright init --update` to bind what is new."
        }
        let lacksStubs: Bool = configuration.outputs.contains { $0.isCommitted && system.kind(of: $0.path) == nil }
        if pressing.allSatisfy({ $0.rule == .staleStubs }) || (isWhole && errors.isEmpty && lacksStubs) {
            return "Next, run `stubwright generate`."
        }
        if pressing.allSatisfy({ $0.rule == .staleBaseline }) { return "Next, run `stubwright baseline --prune`." }
        let faults: [Finding] = pressing.filter { $0.rule != .staleStubs }
        let mayAccept: Bool = isWhole && system.kind(of: baselinePath) == nil
        let acceptable: Int = mayAccept ? faults.filter { baselineKey(for: $0) != nil }.total : 0
        guard acceptable > 0 else {
            return "Next, mend what is reported; `stubwright explain \(faults[0].rule.rawValue)` says how."
        }
        return acceptable == faults.total
            ? "Next, mend what is reported, or run `stubwright baseline` to accept it for now."
            : "Next, run `stubwright baseline` to accept \(acceptable) of these for now; it lists the rest, to be mended."
    }
}

import StubwrightDocument
import StubwrightProject

enum ReportFormat: String, CaseIterable {
    case text, json, github, junit, sarif, markdown

    /// The format that a command line asks for, even if it is wrong in other ways.
    init(scanning words: [String]) {
        let options: [String] = Array(words.prefix { $0 != "--" })
        self =
            Self.allCases.first { format in
                options.contains("--format=\(format.rawValue)")
                    || zip(options, options.dropFirst()).contains { $0 == "--format" && $1 == format.rawValue }
            } ?? .text
    }

    /// To standard output.
    func write(_ unmasked: Report, style: TextStyle, isStrict: Bool = false) {
        let report: Report = unmasked.masked()
        switch self {
        case .text:
            let accepted = "The baseline accepts \(report.accepted.counted("finding")).\n"
            Console.output.write(TextReport(style: style).render(report) + (report.accepted > 0 ? accepted : ""))
        case .json: Console.output.write(JSONReport.render(report))
        case .github: Console.output.write(GitHubReport.render(report))
        case .junit: Console.output.write(JUnitReport(isStrict: isStrict).render(report))
        case .sarif: Console.output.write(SARIFReport().render(report))
        case .markdown: Console.output.write(MarkdownReport.render(report))
        }
    }
}

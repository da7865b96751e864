/// A line of a test. Requests arrive on other threads, far from it, so it is kept until there is something to report.
package struct CallSite: Sendable {
    package let fileID: StaticString
    package let filePath: StaticString
    package let line: UInt

    package init(_ fileID: StaticString, _ filePath: StaticString, _ line: UInt) {
        self.fileID = fileID
        self.filePath = filePath
        self.line = line
    }
}

/// What a test is told.
package struct StubFailure: Sendable {
    package var message: String
    package var site: CallSite
    /// A warning is printed, and fails nothing.
    package var isWarning: Bool
    /// Set for a failure that is found before the checks run, if a test may allow it.
    var rule: ContractRule?

    package init(_ message: String, at site: CallSite, isWarning: Bool = false) {
        self.message = message
        self.site = site
        self.isWarning = isWarning
    }

    /// In compiler form, which Xcode and editors link.
    package var warningLine: String { "\(site.filePath):\(site.line): warning: \(message)" }
}

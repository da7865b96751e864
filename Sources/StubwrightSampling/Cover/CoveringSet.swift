import StubwrightDocument

/// Samples that between them show each thing that can vary in a body, as values or as they would be sent.
package struct CoveringSet<Element: Sendable>: Sendable {
    package var samples: [Element]
    /// The warning that there were more samples than the limit.
    package let overflow: Finding?
    /// Warnings about all else that was left out.
    package var omissions: [Finding]

    package var findings: [Finding] { [overflow].compactMap { $0 } + omissions }
}

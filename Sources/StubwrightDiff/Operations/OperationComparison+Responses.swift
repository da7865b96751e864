import StubwrightContract
import StubwrightDocument

extension OperationComparison {
    func compareResponses() throws(Finding) {
        let before: [DeclaredResponse] = try old.responses(of: pair.old)
        let after: [DeclaredResponse] = try new.responses(of: pair.new)
        for response in after {
            if let former = Self.response(covering: response.key, among: before) {
                try compare(former, response, for: response.key)
            } else {
                let breaks: Bool = response.key.isSuccess && !before.isEmpty
                add(
                    breaks ? .breakingResponse : nil, "", "may now answer \(response.key.text)",
                    old: pair.old.node["responses"], new: response.node)
            }
        }
        for former in before where !after.contains(where: { $0.key == former.key }) {
            if let response = Self.response(covering: former.key, among: after) {
                try compare(former, response, for: former.key)
            } else {
                let isLast: Bool = former.key.isSuccess && !after.contains(where: \.key.isSuccess)
                add(
                    isLast ? .breakingResponse : nil, "", "no longer answers \(former.key.text)", old: former.node,
                    new: pair.new.node["responses"])
            }
        }
    }

    /// Beside a success, `default` stands for the failures.
    private static func response(covering key: ResponseKey, among declared: [DeclaredResponse]) -> DeclaredResponse? {
        let hasSuccess: Bool = declared.contains(where: \.key.isSuccess)
        return key.candidates.filter { $0 != .fallback || !key.isSuccess || !hasSuccess }.lazy
            .compactMap { candidate in declared.first { $0.key == candidate } }.first
    }

    private func compare(_ former: DeclaredResponse, _ response: DeclaredResponse, for key: ResponseKey) throws(Finding)
    {
        let before: BodyDeclaration = try old.body(of: former, in: pair.old)
        let after: BodyDeclaration = try new.body(of: response, in: pair.new)
        // `default` has a body, which these never do.
        guard former.key == response.key || (key != .exact(204) && key != .exact(304)) else { return }
        let title = "the \(key.text) response"
        compareContents(
            before, after,
            of: MessagePart(pair: pair, title: title, direction: .response, isSentByClient: false, body: .response(key))
        )
        let headers: [String: [Parameter]] = Dictionary(grouping: try new.headers(of: after.node)) {
            $0.name.lowercased()
        }
        for header in try old.headers(of: before.node) {
            let subject = "\(header.title) in a response"
            let partner: Parameter? = headers[header.name.lowercased()]?.first
            if header.isRequired, partner?.isRequired != true {
                add(
                    .breakingResponse, subject, "may now be absent", old: header.node, new: partner?.node ?? after.node,
                    shared: [header.node])
            } else if partner == nil {
                add(
                    .removedProperty, subject, "is no longer declared", old: header.node, new: after.node,
                    shared: [header.node])
            }
            guard let partner else { continue }
            compare(
                Field(header), Field(partner),
                as: MessagePart(pair: pair, title: subject, direction: .response, isSentByClient: false))
        }
    }
}

extension ResponseKey {
    fileprivate var isSuccess: Bool { (200..<300).contains(status ?? 0) }
}

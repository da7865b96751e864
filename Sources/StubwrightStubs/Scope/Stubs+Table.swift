import Foundation
import StubwrightDocument
import StubwrightResponder

/// Filling the table. Where several stubs match a request, the one added last answers it.
extension Stubs {
    /// Adds stubs, each of which answers every request to its operation unless it was narrowed.
    public func add(
        _ stubs: Stub..., fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line
    ) {
        append(stubs.map { StubEntry(stub: $0, site: CallSite(fileID, filePath, line)) })
    }

    /// Adds stubs that answer one request each, in order. The last goes on answering, unless it is `once()`.
    public func add(
        sequence: [Stub], fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line
    ) {
        let stubs: [Stub] = sequence.dropLast().map { $0.once() } + sequence.suffix(1)
        let site = CallSite(fileID, filePath, line)
        append(
            stubs.enumerated().reversed().map {
                StubEntry(stub: $1, site: site, placeInSequence: "\($0 + 1) of \(stubs.count)")
            })
    }

    /// Adds a stub whose response waits until the test releases it. Requests still held at the end are cancelled.
    public func hold(
        _ stub: Stub, fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line
    ) -> HeldResponse {
        let site = CallSite(fileID, filePath, line)
        let held = HeldResponse { [weak self] seconds in
            self?.fail("no request came for \(stub) within \(seconds) seconds", at: site)
        }
        append([StubEntry(stub: stub, site: site, hold: held)])
        return held
    }

    /// Answers every request to a host with one stub. A request that calls an operation of a contract is still checked.
    public func answer(
        host: String, with stub: Stub, fileID: StaticString = #fileID, filePath: StaticString = #filePath,
        line: UInt = #line
    ) {
        let site = CallSite(fileID, filePath, line)
        if let name = hostName(host, at: site) { append([StubEntry(stub: stub, site: site, host: name)]) }
    }

    /// Answers every request to a host, such as one for analytics or images, with the same response.
    public func answer(
        host: String, status: Int = 200, headers: [String: String] = [:], body: Data = Data(),
        fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line
    ) {
        let stub: Stub = .unchecked(matching: { _ in true }, status: status, headers: headers, body: body)
        answer(host: host, with: stub, fileID: fileID, filePath: filePath, line: line)
    }

    /// Lets requests to a host reach the network where no stub answers them. They are still recorded, and those that
    /// call an operation of a contract are checked.
    ///
    /// A port, as in `localhost:8080`, narrows it to that port.
    public func passThrough(
        host: String, fileID: StaticString = #fileID, filePath: StaticString = #filePath, line: UInt = #line
    ) {
        guard let name = hostName(host, at: CallSite(fileID, filePath, line)) else { return }
        responder.passThrough(name)
    }

    /// Removes every stub. The requests so far are kept, and so are their violations.
    public func removeAll() { responder.removeAll() }

    private func hostName(_ text: String, at site: CallSite) -> HostName? {
        // Foundation sends an international name in Punycode, so that is the spelling to look for.
        let url: URL? = URL(string: text.contains(substring: "://") ? text : "http://" + text)
        let name = HostName(url?.absoluteString ?? text)
        guard let fault = name.fault else { return name }
        fail(fault, at: site)
        return nil
    }

    private func append(_ entries: [StubEntry]) {
        for entry in entries {
            if let fault = entry.stub.statusFault { fail(fault, at: entry.site) }
            guard entry.host == nil, let operation = entry.stub.operation else { continue }
            requireContract(of: operation, at: entry.site)
        }
        responder.add(entries)
    }
}

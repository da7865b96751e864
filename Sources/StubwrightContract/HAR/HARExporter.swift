import StubwrightDocument
import StubwrightHTTP

/// The program that wrote a HAR file, as far as its habits matter.
enum HARExporter: Sendable {
    /// Chrome, Edge and their kin.
    case chromium
    case safari, firefox, mitmproxy, other

    init(log: Node?) {
        switch log?["creator"]?["name"]?.string?.lowercased() ?? "" {
        case "webinspector": self = .chromium
        case "webkit web inspector": self = .safari
        case "firefox": self = .firefox
        case let name: self = name.hasPrefix("mitmproxy") ? .mitmproxy : .other
        }
    }

    /// Whether this is Chromium's default export. Nothing marks one, except that no entry has what it removes.
    func hasSanitized(_ entries: [Node]) -> Bool {
        self == .chromium
            && entries.flatMap { [$0["request"], $0["response"]] }.allSatisfy { message in
                HARMessage.pairs(in: message?["cookies"]).isEmpty
                    && !HARMessage.pairs(in: message?["headers"]).contains {
                        Recording.credentialHeaders.contains($0.name.lowercased())
                    }
            }
    }

    /// Whether a cache, a service worker or an override answered, so that the entry's messages never travelled.
    func isAnsweredLocally(_ entry: Node) -> Bool {
        let marks: [Node] = ["_fromCache", "_fromDiskCache", "_fetchedViaServiceWorker"]
            .flatMap { [entry[$0], entry["response"]?[$0]] }.compactMap { $0 }
        let sources: [String?] = ["Memory Cache", "Disk Cache", "Service Worker", "Inspector Override"]
        let size: Node? = entry["request"]?["headersSize"]
        return marks.contains { $0.bool ?? ["memory", "disk"].contains($0.string) }
            || sources.contains(entry["_fetchType"]?.string)
            || (self == .firefox && (size?.kind == .null || size?.int == 0))
    }

    /// Whether a browser has only a request's provisional headers, because it never saw the request leave.
    func hasProvisionalHeaders(_ request: Node, isAnswered: Bool) -> Bool {
        [.chromium, .safari, .firefox].contains(self) && (!isAnswered || request["httpVersion"]?.string == "")
    }
}

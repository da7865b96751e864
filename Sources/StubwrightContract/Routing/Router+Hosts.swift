import StubwrightHTTP

extension Router {
    /// Whether a server's URL names the host that a request goes to. A relative one names none.
    package func namesHost(of url: String) -> Bool {
        let url = URLParts(url)
        return url.isWeb && url.host != nil && sites.contains { $0.server.namesHost && $0.server.hosts(url) }
    }
}

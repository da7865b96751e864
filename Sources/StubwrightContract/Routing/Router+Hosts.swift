import StubwrightHTTP

extension Router {
    /// Whether a server's URL names the host that a request goes to. A variable stands for its default.
    package func namesHost(of url: String) -> Bool {
        let url = URLParts(url)
        guard url.isWeb, url.host != nil else { return false }
        return sites.contains { site in
            [site.server, Server(site.server.url)].contains { $0.namesHost && $0.hosts(url) }
        }
    }
}

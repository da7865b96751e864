extension HTTPResponse {
    /// Whether HTTP gives a response no body, whatever its contract declares. `method` is the request's, in upper case.
    package static func hasNoBody(status: Int, method: String) -> Bool {
        method == "HEAD" || status < 200 || status == 204 || status == 205 || status == 304
    }
}

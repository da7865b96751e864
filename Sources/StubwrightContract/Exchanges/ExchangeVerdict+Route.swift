import StubwrightDocument
import StubwrightHTTP

extension ExchangeVerdict {
    /// The route of the operation that the request was taken for, or before it is judged the first.
    package var route: Route? {
        guard case .found(let routes) = routing else { return nil }
        return routes.count == 1 ? routes[0] : routes.first { $0.operation.node == operation?.node } ?? routes[0]
    }

    /// The operation that the request calls or comes nearest to, and the template of its whole path.
    var nearestRoute: (operation: APIOperation?, path: [Template]) {
        if case .unknown(let miss) = routing { return miss.nearestRoute ?? (nil, []) }
        return route.map { ($0.operation, $0.path) } ?? (nil, [])
    }

    /// The values of the path's variables from the last to the first, and then those of the query, with escapes undone.
    package var urlValues: [String] {
        (route?.values.reversed().map { $0.value.decodedText(.percent) } ?? [])
            + url.query.map { $0.value.decodedText(.form) }
    }

    package var requestBody: Body? { request.content }
}

import StubwrightDocument
import StubwrightHTTP

/// What a request's `Accept` headers allow.
struct AcceptedTypes: Sendable {
    /// Empty where anything will do.
    private var ranges: [(type: MediaType, weight: Int)] = []

    init(_ headers: HTTPHeaders) {
        for field in headers.fields where field.isNamed("Accept") {
            for text in field.value == "*/*" ? [] : field.value.split(atEach: ",") {
                let range = MediaType(text)
                guard !range.subtype.isEmpty else { continue }
                let quality: Double = range.parameters["q"].flatMap { Double($0) } ?? 1
                ranges.append((range, quality > 0 ? Int((min(quality, 1) * 1000).rounded(.up)) : 0))
            }
        }
    }

    /// How much a type is wanted, or nil if it is not. The range that names it most closely gives its weight. A response
    /// with no body has no type, and suits any request.
    func rating(of type: MediaType?) -> Int? {
        guard let type, !ranges.isEmpty else { return 1 }
        var best: (closeness: Int, weight: Int) = (0, 0)
        for (range, weight) in ranges {
            guard let distance = type.distance(to: range) ?? range.distance(to: type) else { continue }
            // Up to 3, the two differ only in their parameters.
            let closeness: Int = 9 - max(distance, 3)
            if (closeness, weight) > best { best = (closeness, weight) }
        }
        return best.weight == 0 ? nil : best.weight * 10 + best.closeness
    }
}

import Foundation
import StubwrightHTTP
import StubwrightResponder

/// What a client is handed, in Foundation's types: `whole`, or `head`, chunks and `end`. A failure may take the place
/// of any of them, and is the last.
enum ResponsePart: Sendable {
    case whole(Data, HTTPURLResponse)
    case head(HTTPURLResponse)
    case chunk(CannedResponse.Chunk)
    case end
    case failure(URLError)

    var head: HTTPURLResponse? {
        switch self {
        case .whole(_, let head), .head(let head): head
        case .chunk, .end, .failure: nil
        }
    }

    var isLast: Bool {
        switch self {
        case .whole, .end, .failure: true
        case .head, .chunk: false
        }
    }
}

/// All the parts of one answer.
struct Transmission: Sendable {
    private let parts: [ResponsePart]
    /// How many parts have gone after each step of a held response but the last, which sends the rest.
    private var steps: [Int] = []

    init(_ reply: Reply) {
        switch reply {
        case .success((let data, let head)): parts = [.whole(data, head)]
        case .failure(let error): parts = [.failure(error)]
        }
    }

    init(of stub: Stub, to request: URLRequest) {
        let method: String = request.httpMethod ?? "GET"
        var failure: URLError?
        if case .transport(let code) = stub.outcome { failure = URLError(code, for: request) }
        guard let message = stub.response.message(answering: method), let url = request.url,
            let head = HTTPURLResponse(
                url: url, statusCode: message.status, httpVersion: "HTTP/1.1", headerFields: message.headers.dictionary)
        else {
            parts = [.failure(failure ?? URLError(.badURL))]
            return
        }
        // A response that can have no body is complete with its head, so a cut comes before that.
        guard !HTTPResponse.hasNoBody(status: message.status, method: method),
            let plan = stub.response.delivery.plan(for: message)
        else {
            parts = [failure.map(ResponsePart.failure) ?? .whole(Data(message.body.bytes ?? []), head)]
            return
        }
        let last: ResponsePart = failure.map(ResponsePart.failure) ?? .end
        parts = [.head(head)] + plan.chunks.map(ResponsePart.chunk) + [last]
        steps = plan.steps.dropLast().map { $0 + 1 }
    }

    func isComplete(after count: Int) -> Bool { count > steps.count }

    /// The parts that have gone after so many steps.
    func parts(after count: Int) -> ArraySlice<ResponsePart> {
        isComplete(after: count) ? parts[...] : parts.prefix(count == 0 ? 0 : steps[count - 1])
    }
}

import Foundation

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

struct ChatClient {
    let configuration: URLSessionConfiguration
    var parser: any EventParser = BufferedParser()

    /// The pieces of the reply, as they arrive.
    func pieces() -> AsyncThrowingStream<String, any Error> {
        AsyncThrowingStream { continuation in
            let reader = Reader(parser: parser, continuation: continuation)
            let session = URLSession(configuration: configuration, delegate: reader, delegateQueue: nil)
            let task: URLSessionTask = session.dataTask(with: URL(string: "https://api.chat.example/reply")!)
            continuation.onTermination = { if case .cancelled = $0 { task.cancel() } }
            task.resume()
            session.finishTasksAndInvalidate()
        }
    }

    func reply() async throws -> String { try await pieces().reduce("", +) }
}

/// Only the session's serial queue touches it.
private final class Reader: NSObject, URLSessionDataDelegate, @unchecked Sendable {
    private struct Piece: Decodable {
        let text: String
    }

    private var parser: any EventParser
    private let continuation: AsyncThrowingStream<String, any Error>.Continuation

    init(parser: any EventParser, continuation: AsyncThrowingStream<String, any Error>.Continuation) {
        self.parser = parser
        self.continuation = continuation
    }

    func urlSession(_ session: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {
        for event in parser.events(in: data) {
            continuation.yield(with: Result { try JSONDecoder().decode(Piece.self, from: Data(event.utf8)).text })
        }
    }

    func urlSession(_ session: URLSession, task: URLSessionTask, didCompleteWithError error: (any Error)?) {
        continuation.finish(throwing: error)
    }
}

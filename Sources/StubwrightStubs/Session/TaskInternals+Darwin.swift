#if canImport(ObjectiveC)
    import Foundation

    /// Apple's `URLSession` gives a protocol the whole request, and wants its answer on the thread that started it.
    struct TaskInternals: @unchecked Sendable {
        static let asksOnResume: Bool = false

        let task: URLSessionTask?
        let session: URLSession?
        private let runLoop: CFRunLoop = CFRunLoopGetCurrent()
        private let modes: [String] = [RunLoop.Mode.default, RunLoop.current.currentMode].compactMap { $0?.rawValue }

        init(_ task: URLSessionTask?) {
            self.task = task
            session = task.flatMap(SessionRuntime.session(of:))
        }

        static func makeSession(_ configuration: URLSessionConfiguration) -> URLSession {
            URLSession(configuration: configuration)
        }

        var refusal: String? { task is URLSessionWebSocketTask ? "a WebSocket cannot be stubbed" : nil }

        var taskDelegate: (any URLSessionTaskDelegate)? { task?.delegate }

        var keepsOnlyLastChunk: Bool { false }

        /// Runs `work` once the delegate has had all that was delivered, as far as can be told. The session joins the
        /// data that it has not passed on yet, so it gets time for that.
        func afterDelegate(pause: TimeInterval, _ work: @escaping @Sendable () -> Void) {
            timerQueue.asyncAfter(deadline: .now() + pause) { [session] in
                if let session { session.delegateQueue.addOperation(work) } else { work() }
            }
        }

        func onClientThread(_ work: @escaping @Sendable () -> Void) {
            CFRunLoopPerformBlock(runLoop, modes as CFArray, work)
            CFRunLoopWakeUp(runLoop)
        }

        func whole(_ request: URLRequest, ownSession: URLSession?) -> URLRequest { request }

        /// Only a task's own delegate is asked for a hidden body. A session's may stop the app, as Alamofire's does, if
        /// the upload is not a streamed one.
        func body(of request: URLRequest) -> RequestBody {
            let isHidden: Bool =
                task is URLSessionUploadTask && request.httpBody == nil && request.httpBodyStream == nil
            guard isHidden, request.httpMethod != "GET" else { return RequestBody(of: request) }
            return streamedBody ?? .unreadable
        }

        func deliverable(_ response: HTTPURLResponse) -> HTTPURLResponse { response }
    }
#endif

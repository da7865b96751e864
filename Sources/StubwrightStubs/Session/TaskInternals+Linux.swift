#if canImport(FoundationNetworking)
    import Foundation
    import FoundationNetworking
    import StubwrightDocument

    /// What a protocol needs from its task, and Linux's Foundation shows only to `Mirror`. Each look-up has a test.
    struct TaskInternals: @unchecked Sendable {
        /// `resume()` makes the protocol before it returns, in a session with no cache.
        static let announcesOnResume: Bool = true

        private let task: URLSessionTask?
        private let session: URLSession?
        private let workQueue: DispatchQueue?
        private let knownBody: Any?

        init(_ task: URLSessionTask?) {
            var mirror: Mirror? = task.map(Mirror.init(reflecting:))
            while let parent = mirror?.superclassMirror, mirror?.subjectType != URLSessionTask.self {
                mirror = parent
            }
            var found: [String: Any] = [:]
            // No further than needed: later properties change under locks that are not held here.
            for case (let label?, let value) in mirror?.children ?? Mirror.Children([]) {
                if ["session", "knownBody", "workQueue"].contains(label) { found[label] = value }
                if found.count == 3 { break }
            }
            self.task = task
            session = found["session"] as? URLSession
            workQueue = found["workQueue"] as? DispatchQueue
            knownBody = found["knownBody"]
        }

        /// Why the task cannot be stubbed. Failing such a task is safe, and answering it would crash.
        var refusal: String? {
            if task is URLSessionDownloadTask { return "a download task cannot be stubbed on Linux; use a data task" }
            if task is URLSessionWebSocketTask { return "a WebSocket cannot be stubbed" }
            guard workQueue == nil || session == nil || knownBody == nil else { return nil }
            return "this version of Foundation keeps its tasks in a way that Stubwright does not know"
        }

        /// The client's callbacks crash under load on any queue but the task's own.
        func onClientThread(_ work: @escaping @Sendable () -> Void) { workQueue?.async(execute: work) }

        func addingSessionHeaders(to request: URLRequest) -> URLRequest {
            var request: URLRequest = request
            for (key, value) in session?.configuration.httpAdditionalHeaders ?? [:] {
                let name = String(describing: key.base)
                guard request.value(forHTTPHeaderField: name) == nil else { continue }
                request.setValue(String(describing: value), forHTTPHeaderField: name)
            }
            return request
        }

        /// An upload's body is kept on its task, as an optional enum with a case for data, a file and a stream.
        func body(of request: URLRequest) -> RequestBody {
            guard let task = task as? URLSessionUploadTask, let session else { return RequestBody(of: request) }
            guard let body = knownBody.flatMap({ Mirror(reflecting: $0).children.first?.value }) else {
                guard let delegate = task.delegate else { return RequestBody(of: request) }
                return .onDemand { provide in
                    session.delegateQueue.addOperation {
                        delegate.urlSession(session, task: task, needNewBodyStream: provide)
                    }
                }
            }
            switch Mirror(reflecting: body).children.first?.value {
            case let data as DispatchData: return .data(Data(data))
            case let stream as InputStream: return .stream(stream)
            case let file as URL: return InputStream(url: file).map(RequestBody.stream) ?? .unreadable
            case nil: return RequestBody(of: request)
            default: return .unreadable
            }
        }

        func storeCookies(from response: HTTPURLResponse) {
            guard let url = response.url, let field = response.value(forHTTPHeaderField: "Set-Cookie"),
                session?.configuration.httpCookieAcceptPolicy != .never
            else { return }
            let cookies: [HTTPCookie] = HTTPCookie.cookies(withResponseHeaderFields: ["Set-Cookie": field], for: url)
            session?.configuration.httpCookieStorage?.setCookies(cookies, for: url, mainDocumentURL: nil)
        }

        /// Asks the task's delegate, if it has one, whether to follow a redirect.
        func approve(
            _ next: URLRequest, after response: HTTPURLResponse, then proceed: @escaping @Sendable (URLRequest?) -> Void
        ) {
            guard let task, let session, let delegate = task.delegate else {
                return proceed(next)
            }
            session.delegateQueue.addOperation {
                delegate.urlSession(
                    session, task: task, willPerformHTTPRedirection: response, newRequest: next,
                    completionHandler: proceed)
            }
        }

        /// Foundation answers a Basic challenge by hanging, or by sending the request again over the network.
        func deliverable(_ response: HTTPURLResponse) -> HTTPURLResponse {
            guard response.statusCode == 401, let url = response.url,
                response.value(forHTTPHeaderField: "WWW-Authenticate")?.lowercased().contains(substring: "basic")
                    == true
            else { return response }
            let fields: [String: String] = (response.allHeaderFields as? [String: String] ?? [:]).filter {
                $0.key.lowercased() != "www-authenticate"
            }
            return HTTPURLResponse(url: url, statusCode: 401, httpVersion: "HTTP/1.1", headerFields: fields) ?? response
        }
    }
#endif

#if !canImport(ObjectiveC)
    import Foundation
    import FoundationNetworking
    import StubwrightDocument

    /// What a protocol needs from its task, and Linux's Foundation shows only to `Mirror`. Each look-up has a test.
    struct TaskInternals: @unchecked Sendable {
        /// `resume()` asks `canInit` once, before it returns.
        static let asksOnResume: Bool = true

        let task: URLSessionTask?
        let session: URLSession?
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

        /// A session that adds no cookies of its own accord, though its configuration says that it does.
        static func makeSession(_ configuration: URLSessionConfiguration) -> URLSession {
            configuration.httpShouldSetCookies = false
            let session = URLSession(configuration: configuration)
            session.configuration.httpShouldSetCookies = true
            return session
        }

        /// Why the task cannot be stubbed. Failing such a task is safe, and answering it would crash.
        var refusal: String? {
            if task is URLSessionDownloadTask { return "a download task cannot be stubbed on Linux; use a data task" }
            if task is URLSessionWebSocketTask { return "a WebSocket cannot be stubbed" }
            guard workQueue == nil || session == nil || knownBody == nil else { return nil }
            return "this version of Foundation keeps its tasks in a way that Stubwright does not know"
        }

        /// The delegate of an async call is kept by the session, beside its completion handler. Read it on the
        /// client's thread.
        var taskDelegate: (any URLSessionTaskDelegate)? {
            behaviour?.descendant(0, 1) as? any URLSessionTaskDelegate ?? task?.delegate
        }

        /// An async call or a completion handler gets only the last data that its protocol loaded. Read it on the
        /// client's thread.
        var keepsOnlyLastChunk: Bool { behaviour?.children.isEmpty != true }

        /// How the session ends the task: an enum whose only case with no handler in it calls the session's delegate.
        private var behaviour: Mirror? {
            guard let task, let session else { return nil }
            let behaviours = Mirror(reflecting: session).descendant("taskRegistry", "behaviours") as? [Int: Any]
            return behaviours?[task.taskIdentifier].map(Mirror.init(reflecting:))
        }

        /// Runs `work` once the delegate has had all that was delivered. Each delivery is already on its queue, so no
        /// pause is needed.
        func afterDelegate(pause: TimeInterval, _ work: @escaping @Sendable () -> Void) {
            session?.delegateQueue.addOperation(work)
        }

        /// The client's callbacks crash under load on any queue but the task's own.
        func onClientThread(_ work: @escaping @Sendable () -> Void) { workQueue?.async(execute: work) }

        /// The request as Apple's session gives it to a protocol: with the session's extra headers, and without cookies
        /// from its store. `ownSession` is from `makeSession`.
        func whole(_ request: URLRequest, ownSession: URLSession?) -> URLRequest {
            var request: URLRequest = request
            if session !== ownSession, hasOnlyStoredCookies(request) {
                request.setValue(nil, forHTTPHeaderField: "Cookie")
            }
            for (key, value) in session?.configuration.httpAdditionalHeaders ?? [:] {
                let name = String(describing: key.base)
                guard request.value(forHTTPHeaderField: name) == nil else { continue }
                request.setValue(String(describing: value), forHTTPHeaderField: name)
            }
            return request
        }

        /// An upload's body is kept on its task, as an optional enum with a case for data, a file and a stream.
        func body(of request: URLRequest) -> RequestBody {
            guard task is URLSessionUploadTask else { return RequestBody(of: request) }
            guard let body = knownBody.flatMap({ Mirror(reflecting: $0).children.first?.value }) else {
                return streamedBody ?? RequestBody(of: request)
            }
            switch Mirror(reflecting: body).children.first?.value {
            case let data as DispatchData: return .data(Data(data))
            case let stream as InputStream: return .stream(stream)
            case let file as URL: return InputStream(url: file).map(RequestBody.stream) ?? .unreadable
            case nil: return RequestBody(of: request)
            default: return .unreadable
            }
        }

        /// Foundation answers a Basic challenge by hanging, or by sending the request again over the network. That of
        /// Swift 6.0 crashes on a challenge that ends in a bare word, such as `Bearer`.
        func deliverable(_ response: HTTPURLResponse) -> HTTPURLResponse {
            guard response.statusCode == 401, let url = response.url,
                let challenge = response.value(forHTTPHeaderField: "WWW-Authenticate")
            else { return response }
            #if compiler(>=6.1)
                let padding: String = ""
            #else
                let padding: String = " "
            #endif
            var fields: [String: String] = (response.allHeaderFields as? [String: String] ?? [:]).filter {
                $0.key.lowercased() != "www-authenticate"
            }
            if !challenge.lowercased().contains(substring: "basic") { fields["WWW-Authenticate"] = challenge + padding }
            return HTTPURLResponse(url: url, statusCode: 401, httpVersion: "HTTP/1.1", headerFields: fields) ?? response
        }

        /// Foundation gives a new task every stored cookie of its host, whatever the cookie or the request says.
        private func hasOnlyStoredCookies(_ request: URLRequest) -> Bool {
            guard let field = request.value(forHTTPHeaderField: "Cookie"), let url = request.url,
                let configuration = session?.configuration, configuration.httpShouldSetCookies
            else { return false }
            let stored: [String] = (configuration.httpCookieStorage?.cookies(for: url) ?? []).map {
                "\($0.name)=\($0.value)"
            }
            return field.components(separatedBy: "; ").allSatisfy(stored.contains)
        }
    }
#endif

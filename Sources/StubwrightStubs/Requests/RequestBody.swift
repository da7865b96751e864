import Foundation

/// Where the bytes of a request's body are to be had.
enum RequestBody {
    case data(Data)
    case stream(InputStream)
    /// The app makes a stream when it is asked for one.
    case onDemand((_ provide: @escaping @Sendable (InputStream?) -> Void) -> Void)
    case unreadable

    init(of request: URLRequest) {
        self = request.httpBody.map(Self.data) ?? request.httpBodyStream.map(Self.stream) ?? .data(Data())
    }

    /// Nil if the body cannot be read. Blocks until a stream has ended.
    func read() -> Data? {
        switch self {
        case .data(let data): return data
        case .unreadable: return nil
        case .stream(let stream): return Self.drain(stream)
        case .onDemand(let ask):
            let provided = DispatchSemaphore(value: 0)
            let box: Unshared<InputStream?> = Unshared(nil)
            ask { stream in
                box.value = stream
                provided.signal()
            }
            provided.wait()
            return box.value.flatMap(Self.drain)
        }
    }

    private static func drain(_ stream: InputStream) -> Data? {
        if stream.streamStatus == .notOpen { stream.open() }
        defer { stream.close() }
        var data = Data()
        var buffer: [UInt8] = Array(repeating: 0, count: 65_536)
        while true {
            let count: Int = stream.read(&buffer, maxLength: 65_536)
            guard count > 0 else { return count == 0 ? data : nil }
            data.append(buffer, count: count)
        }
    }
}

extension URLRequest {
    /// With a body that has been read in `httpBody`, from where it can be read or sent again.
    func holding(_ body: Data?) -> URLRequest {
        var request: URLRequest = self
        request.httpBodyStream = nil
        request.httpBody = body?.isEmpty == false ? body : nil
        return request
    }
}

/// Carries a value that is not `Sendable` to another thread, where it is handed over and never used from two at once.
final class Unshared<Value>: @unchecked Sendable {
    var value: Value

    init(_ value: Value) { self.value = value }
}

// Linux's Foundation, with Apple's declarations laid over it where they differ. It is only for type-checking.
// swift-format-ignore-file: AlwaysUseLowerCamelCase

@_exported import Foundation
@_exported import FoundationNetworking

/// Its initialisers are not `required`.
open class URLProtocol: NSObject {
    public init(request: URLRequest, cachedResponse: CachedURLResponse?, client: (any URLProtocolClient)?) {}
    public convenience init(
        task: URLSessionTask, cachedResponse: CachedURLResponse?, client: (any URLProtocolClient)?
    ) { fatalError() }

    open var client: (any URLProtocolClient)? { nil }
    open var request: URLRequest { fatalError() }
    open var task: URLSessionTask? { nil }
    open var cachedResponse: CachedURLResponse? { nil }

    open class func canInit(with request: URLRequest) -> Bool { false }
    open class func canInit(with task: URLSessionTask) -> Bool { false }
    open class func canonicalRequest(for request: URLRequest) -> URLRequest { request }
    open class func requestIsCacheEquivalent(_ a: URLRequest, to b: URLRequest) -> Bool { false }
    open class func property(forKey key: String, in request: URLRequest) -> Any? { nil }
    open class func setProperty(_ value: Any, forKey key: String, in request: NSMutableURLRequest) {}
    open class func removeProperty(forKey key: String, in request: NSMutableURLRequest) {}
    @discardableResult open class func registerClass(_ protocolClass: AnyClass) -> Bool { false }
    open class func unregisterClass(_ protocolClass: AnyClass) {}

    open func startLoading() {}
    open func stopLoading() {}
}

public protocol URLProtocolClient: NSObjectProtocol, Sendable {
    func urlProtocol(_ protocol: URLProtocol, wasRedirectedTo request: URLRequest, redirectResponse: URLResponse)
    func urlProtocol(
        _ protocol: URLProtocol, didReceive response: URLResponse, cacheStoragePolicy: URLCache.StoragePolicy)
    func urlProtocol(_ protocol: URLProtocol, didReceive challenge: URLAuthenticationChallenge)
    func urlProtocol(_ protocol: URLProtocol, didLoad data: Data)
    func urlProtocol(_ protocol: URLProtocol, didFailWithError error: any Error)
    func urlProtocolDidFinishLoading(_ protocol: URLProtocol)
}

extension Stream {
    public class func getBoundStreams(
        withBufferSize bufferSize: Int, inputStream: UnsafeMutablePointer<InputStream?>?,
        outputStream: UnsafeMutablePointer<OutputStream?>?
    ) {}
}

// Apple's Foundation brings Core Foundation with it, whose types are bridged.
public final class CFRunLoop {}
public typealias CFTypeRef = AnyObject
public typealias CFArray = NSArray

public func CFRunLoopGetCurrent() -> CFRunLoop! { nil }
public func CFRunLoopPerformBlock(_ runLoop: CFRunLoop!, _ mode: CFTypeRef!, _ block: (() -> Void)!) {}
public func CFRunLoopWakeUp(_ runLoop: CFRunLoop!) {}

// It brings Darwin too, where this is a number and not a case of an enum.
public let SOCK_STREAM: Int32 = 1

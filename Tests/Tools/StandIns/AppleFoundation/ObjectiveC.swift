// The Objective-C runtime, as Swift imports objc/runtime.h. It is only for type-checking.
// swift-format-ignore-file: AlwaysUseLowerCamelCase

public struct Selector: Hashable, Sendable {}
public typealias Method = OpaquePointer
public typealias IMP = OpaquePointer

public func NSSelectorFromString(_ name: String) -> Selector { Selector() }
public func object_getClass(_ object: Any?) -> AnyClass? { nil }
public func class_getClassMethod(_ type: AnyClass?, _ name: Selector) -> Method? { nil }
public func class_getInstanceMethod(_ type: AnyClass?, _ name: Selector) -> Method? { nil }
public func method_getImplementation(_ method: Method) -> IMP { method }
@discardableResult public func method_setImplementation(_ method: Method, _ implementation: IMP) -> IMP { method }
public func imp_implementationWithBlock(_ block: Any) -> IMP { fatalError() }

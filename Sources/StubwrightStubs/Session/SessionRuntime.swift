#if canImport(ObjectiveC)
    import Foundation
    import ObjectiveC

    /// All that is done to Apple's `URLSession` through the Objective-C runtime.
    enum SessionRuntime {
        private typealias Getter = @convention(c) (AnyObject, Selector) -> AnyObject?

        /// From now on, `edit` has the last word on the protocols of each configuration but a background one. It must
        /// leave alone a list that it has edited.
        static func editProtocolClasses(with edit: @escaping @Sendable ([AnyClass]) -> [AnyClass]) {
            for name in ["defaultSessionConfiguration", "ephemeralSessionConfiguration"] {
                wrap(name, of: object_getClass(URLSessionConfiguration.self)) { _, result in
                    guard let configuration = result as? URLSessionConfiguration else { return result }
                    configuration.protocolClasses = edit(configuration.protocolClasses ?? [])
                    return configuration
                }
            }
            // For a configuration that is older than this call, or whose list the app has replaced.
            wrap("protocolClasses", of: object_getClass(URLSessionConfiguration.default)) { receiver, result in
                guard (receiver as? URLSessionConfiguration)?.identifier == nil else { return result }
                return NSArray(array: edit(result as? [AnyClass] ?? []))
            }
        }

        /// A task has a getter for its session, which no header declares.
        static func session(of task: URLSessionTask) -> URLSession? {
            let name: Selector = NSSelectorFromString("session")
            return class_getInstanceMethod(object_getClass(task), name).flatMap { getter(of: $0)(task, name) }
                as? URLSession
        }

        /// Passes each result of a getter through `edit`, with its receiver. A class's own getters are its metaclass's.
        private static func wrap(
            _ name: String, of type: AnyClass?, with edit: @escaping @Sendable (AnyObject, AnyObject?) -> AnyObject?
        ) {
            let selector: Selector = NSSelectorFromString(name)
            guard let method = class_getInstanceMethod(type, selector) else { return }
            let original: Getter = getter(of: method)
            let wrapper: @convention(block) (AnyObject) -> AnyObject? = { edit($0, original($0, selector)) }
            _ = method_setImplementation(method, imp_implementationWithBlock(wrapper))
        }

        private static func getter(of method: Method) -> Getter {
            unsafeBitCast(method_getImplementation(method), to: Getter.self)
        }
    }
#endif

import StubwrightDocument

extension Arena {
    /// A copy that lives as long as the arena. `Element` must hold no references.
    func store<Element>(_ elements: [Element]) -> List<Element> {
        guard !elements.isEmpty else { return .empty }
        let start: UnsafeMutablePointer<Element> = allocate(bytes: MemoryLayout<Element>.stride * elements.count)
            .initializeMemory(as: Element.self, from: elements, count: elements.count)
        return List(start: start, count: elements.count)
    }

    func store<Element>(one element: Element) -> UnsafeMutablePointer<Element> {
        allocate(bytes: MemoryLayout<Element>.stride).initializeMemory(as: Element.self, repeating: element, count: 1)
    }
}

/// An array in an arena.
package typealias List<Element> = UnsafeBufferPointer<Element>

extension UnsafeBufferPointer {
    package static var empty: Self { Self(start: nil, count: 0) }
}

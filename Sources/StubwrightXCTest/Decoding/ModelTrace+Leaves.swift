import StubwrightSampling
import StubwrightStubs

extension ModelTrace {
    /// All that a decoded value holds, by reflection.
    static func leaves(of root: Any) -> [Leaf] {
        var leaves: [Leaf] = []
        var seen: Set<ObjectIdentifier> = []
        var pending: [(place: [String], value: Any)] = [([], root)]
        while let (place, value) = pending.popLast() {
            let mirror = Mirror(reflecting: value)
            if mirror.displayStyle == .optional {
                if let wrapped = mirror.children.first?.value {
                    pending.append((place, wrapped))
                } else {
                    leaves.append(Leaf(place: place, text: nil))
                }
                continue
            }
            let isRepeat: Bool =
                mirror.displayStyle == .class && !seen.insert(ObjectIdentifier(value as AnyObject)).inserted
            let isWhole: Bool = [Date.self, URL.self, Data.self, Decimal.self, UUID.self].contains { (type: Any.Type) in
                type == mirror.subjectType
            }
            let children: [Mirror.Child] =
                isRepeat || isWhole ? [] : sequence(first: mirror, next: \.superclassMirror).flatMap(\.children)
            if children.isEmpty {
                leaves.append(Leaf(place: place, text: mirror.subjectType == String.self ? value as? String : nil))
            }
            pending += children.map { (place + [$0.label ?? ""], $0.value) }
        }
        return leaves
    }
}

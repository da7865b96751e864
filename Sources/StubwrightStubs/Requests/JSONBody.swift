import Foundation
import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// JSON that compares by value: key order, spacing, escapes and the spelling of numbers make no difference.
public struct JSONBody: Equatable, Sendable, ExpressibleByStringInterpolation, CustomStringConvertible,
    CustomReflectable
{
    /// Nil for text that is not JSON, or that repeats a key.
    let root: Node?
    private let unparsed: Data?
    /// The secrets of the request that this came from.
    var evidence: Evidence?

    /// Bytes that are not JSON equal no JSON.
    public init(_ data: Data) {
        let document = try? Body(bytes: data).json()
        root = document?.duplicateKeys.isEmpty == true ? document?.root : nil
        unparsed = root == nil ? data : nil
    }

    /// Reads the literal as JSON text, so a string needs its quotes: `#""Ada""#`.
    public init(stringLiteral text: String) { self.init(Data(text.utf8)) }

    private init(node: Node, evidence: Evidence?) {
        self.evidence = evidence
        root = node
        unparsed = nil
    }

    /// The value at a JSON Pointer such as `/user/name`.
    public subscript(pointer: String) -> JSONBody? {
        (root?.node(at: pointer) ?? root?.node(at: "/" + pointer)).map { JSONBody(node: $0, evidence: evidence) }
    }

    /// The text of a JSON string. Nil for any other kind of value.
    public var string: String? { root?.string }

    /// Whether both are the same value.
    public static func == (left: JSONBody, right: JSONBody) -> Bool {
        guard let first = left.root, let second = right.root else { return left.unparsed == right.unparsed }
        return first.isSameValue(as: second)
    }

    /// On one line with sorted keys, so that two can be compared by eye. Values that look secret are masked.
    public var description: String {
        guard let root else { return "(not JSON)" }
        var policy = SecretPolicy()
        policy.learn(
            from: evidence ?? policy.evidence(of: Payload(Body(source: root.document.source, mediaType: .json))))
        let secrets: Set<Node> = policy.holders(in: root.document.root)
        return DeepStack.run(over: root) { Self.shown(root, hiding: secrets) }.text()
    }

    /// Empty, so that a failed expectation prints only the description.
    public var customMirror: Mirror { Mirror(self, children: []) }

    private static func shown(_ node: Node, hiding secrets: Set<Node>) -> JSON {
        switch node.kind {
        case .object:
            .object(
                node.members.sorted { $0.name < $1.name }.map {
                    JSON.Member(secrets.contains($0.key) ? Placeholder.mask : $0.name, shown($0.value, hiding: secrets))
                })
        case .array: .array(node.items.map { shown($0, hiding: secrets) })
        default: secrets.contains(node) ? .string(Placeholder.mask) : JSON(node)
        }
    }
}

import StubwrightDocument
import StubwrightSchema

/// What the names on the way to a value say of it: its own, its parent's, and those further up.
struct Naming {
    var suspicion: Suspicion = .none
    /// Whether the contract marks the value as secret, or marks one around it.
    var isMarked: Bool = false
    /// Whether the value is secret elsewhere too, even if it is a plain word.
    var isPassword: Bool = false
    private var isOwnName: Bool = false
    private var isCounted: Bool = false
    private var isInErrors: Bool = false
    private var isItem: Bool = false

    init(_ suspicion: Suspicion = .none) { self.suspicion = suspicion }

    var isPlain: Bool { suspicion == .none && !isMarked }

    /// For a member of this value.
    func child(_ name: SecretName) -> Naming {
        var child = Naming(max(name.suspicion, inherited(by: name)))
        child.isOwnName = name.suspicion == .always
        child.isMarked = isMarked || name.isMarked
        child.isPassword = name.suspicion == .always ? name.isPassword : isPassword && name.role == .value
        child.isCounted = name.isCounted || (isCounted && name.suspicion != .always)
        child.isInErrors = (isInErrors || name.role == .errors) && name.role != .value
        return child
    }

    /// For the `value` of a pair whose label is this name.
    func labelled(_ name: SecretName) -> Naming {
        var pair: Naming = child(name)
        pair.isInErrors = false
        return pair
    }

    /// For an item of this value.
    var item: Naming {
        var item = self
        item.isItem = true
        return item
    }

    /// For text that may be prose, where a name proves less.
    var weakened: Naming {
        var weak = Naming(min(isMarked ? .always : suspicion, .unlessWording))
        weak.isCounted = isCounted
        return weak
    }

    /// Whether a value that looks like this is secret under these names.
    func hides(_ text: UnsafeBytes) -> Bool {
        if isMarked { return true }
        switch suspicion {
        case .none: return false
        case .ifToken: return ValueLook.isToken(text) && !Format.uuid.accepts(text)
        case .ifRandom: return ValueLook.isToken(text)
        case .unlessWording: return !ValueLook.isWording(text)
        case .always:
            if ValueLook.isFlagOrMeasure(text) || (isCounted && text.allSatisfy(\.isASCIIDigit)) { return false }
            return !(isInErrors && ValueLook.isWording(text)) && !(isItem && ValueLook.isComplaint(text))
        }
    }

    private func inherited(by name: SecretName) -> Suspicion {
        switch suspicion {
        case .none, .ifToken: .none
        case .ifRandom: name.role == .value || name.isIdentifier ? .ifRandom : .none
        case .unlessWording: .unlessWording
        case .always:
            isOwnName && (name.role == .plain || name.role == .value || name.isIdentifier) ? .always : .unlessWording
        }
    }
}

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
    /// Whether digits are a count here.
    var isCounted: Bool = false
    /// Whether the value is a server's list of errors, and whether it is a member of one.
    private var isErrors: Bool = false
    private var isInErrors: Bool = false
    private var isItem: Bool = false

    static let password: Naming = Naming().child(SecretName("password"))

    init(_ suspicion: Suspicion = .none) { self.suspicion = suspicion }

    var isPlain: Bool { suspicion == .none && !isMarked }

    /// For a member of this value.
    func child(_ name: SecretName) -> Naming {
        var child = Naming(max(name.suspicion, inherited(by: name)))
        child.isOwnName = name.suspicion == .always
        child.isMarked = isMarked || name.isMarked
        child.isPassword = name.suspicion == .always ? name.isPassword : isPassword && name.role == .value
        child.isCounted = name.isCounted || (isCounted && name.suspicion != .always)
        child.isErrors = name.role == .errors
        child.isInErrors = isErrors && name.role != .value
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
            // A password may well look like a fraction.
            let isMeasure: Bool = ValueLook.isFlagOrMeasure(text) && !(isPassword && Double(text.string) != nil)
            if isMeasure || (isCounted && text.allSatisfy(\.isASCIIDigit)) { return false }
            let spaces: Int = text.prefix(400).count { $0 == " " }
            let isSentence: Bool = isInErrors && spaces >= 2 && ValueLook.isWording(text)
            return !isSentence
                && !(ValueLook.isComplaint(text) && (isInErrors || (isItem && spaces > 0) || ValueLook.isVerdict(text)))
        }
    }

    /// Whether a secret under these names is secret elsewhere too. Other data may fairly share a plain word.
    func spreads(_ text: UnsafeBytes) -> Bool {
        guard ValueLook.isWording(text) else { return true }
        return !ValueLook.isComplaint(text) && (isPassword || isMarked)
            || (text.count >= 12 && text.allSatisfy(\.isASCIILetter))
    }

    private func inherited(by name: SecretName) -> Suspicion {
        switch suspicion {
        case .none, .ifToken: .none
        case .ifRandom: name.role == .value || name.isIdentifier ? .ifRandom : .ifToken
        case .unlessWording: .unlessWording
        case .always:
            name.role == .value || (isOwnName && (name.role == .plain || name.isIdentifier)) ? .always : .unlessWording
        }
    }
}

import StubwrightDocument

/// Turns names from contracts and files into Swift's style. Users' tests and folders depend on the results, so the
/// rules never change.
package enum Identifier {
    /// `repos/get` becomes `reposGet`, `APIKeys` `apiKeys`, `+1` `plus1` and `2fa` `_2fa`. Empty if the text has no
    /// letter or digit.
    package static func camelCase(_ text: String) -> String {
        let words: [[Unicode.Scalar]] = words(in: text)
        guard let first = words.first else { return "" }
        var capitals: Int = first.prefix(while: \.properties.isUppercase).count
        if capitals > 1, Words.endsAcronym(before: first.dropFirst(capitals)) { capitals -= 1 }
        var name: [UInt8] = []
        for (index, scalar) in first.enumerated() { name.append(scalar, in: index < capitals ? .lower : nil) }
        return finishing(name, with: words.dropFirst())
    }

    /// `registration-v2` becomes `RegistrationV2`.
    package static func upperCamelCase(_ text: String) -> String {
        finishing([], with: words(in: text)[...])
    }

    private static func words(in text: String) -> [[Unicode.Scalar]] {
        var words: [[Unicode.Scalar]] = [[]]
        let scalars: [Unicode.Scalar] = Array(text.unicodeScalars)
        for (index, scalar) in scalars.enumerated() {
            let isFirst: Bool = words[words.count - 1].isEmpty
            let signsNumber: Bool = isFirst && index + 1 < scalars.count && ("0"..."9").contains(scalars[index + 1])
            if isWordPart(scalar, isFirst: isFirst) {
                words[words.count - 1].append(scalar)
            } else if scalar == "+" || (scalar == "-" && signsNumber) {
                words += [Array((scalar == "+" ? "plus" : "minus").unicodeScalars), []]
            } else {
                words.append([])
            }
        }
        return words.filter { !$0.isEmpty }
    }

    private static func isWordPart(_ scalar: Unicode.Scalar, isFirst: Bool) -> Bool {
        if scalar.isASCII { return UInt8(scalar.value).isASCIIAlphanumeric }
        // Swift takes a few of Unicode's letters, those near U+2100 and U+3000, for operators.
        guard !(0x2100...0x2BFF).contains(scalar.value), !(0x2E00...0x303F).contains(scalar.value) else { return false }
        return isFirst ? scalar.properties.isXIDStart : scalar.properties.isXIDContinue && scalar.value != 0xB7
    }

    /// Adds the words, each with a capital.
    private static func finishing(_ head: [UInt8], with words: ArraySlice<[Unicode.Scalar]>) -> String {
        var name: [UInt8] = head
        for word in words {
            for (index, scalar) in word.enumerated() { name.append(scalar, in: index == 0 ? .upper : nil) }
        }
        return (name.first?.isASCIIDigit == true ? "_" : "") + String(decoding: name, as: UTF8.self)
    }
}

extension [UInt8] {
    fileprivate enum LetterCase { case lower, upper }

    /// Works on bytes, since every operation of a contract is named each time that it is read.
    fileprivate mutating func append(_ scalar: Unicode.Scalar, in letterCase: LetterCase?) {
        switch letterCase {
        case nil: if scalar.isASCII { append(UInt8(scalar.value)) } else { self += scalar.utf8 }
        case .lower: self += scalar.properties.lowercaseMapping.utf8
        case .upper: self += scalar.properties.uppercaseMapping.utf8
        }
    }
}

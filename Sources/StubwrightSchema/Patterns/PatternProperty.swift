/// A `\p{…}` that the standard library can answer, so it follows the system's version of Unicode.
struct PatternProperty: Hashable, Sendable {
    private typealias Test = @Sendable (Unicode.Scalar.Properties) -> Bool

    private let name: String
    private let test: Test
    /// `Unicode.Scalar` cannot hold a surrogate, so the answer for one is kept apart.
    private let includesSurrogates: Bool
    var isNegated: Bool = false

    func holds(for scalar: UInt32) -> Bool {
        (Unicode.Scalar(scalar).map { test($0.properties) } ?? includesSurrogates) != isNegated
    }

    static func == (left: Self, right: Self) -> Bool { left.name == right.name && left.isNegated == right.isNegated }

    func hash(into hasher: inout Hasher) { hasher.combine(name) }

    /// Reads what stands between the braces. ECMA-262's meaning wins where Java has the same name, as with `Alpha`.
    static func set(named text: String) -> PatternSet? {
        let parts: [String] = text.split(separator: "=" as Character, omittingEmptySubsequences: false).map(String.init)
        guard parts.count == 2 else {
            return set(withBareName: text)
                ?? (text.hasPrefix("Is") ? set(withBareName: String(text.dropFirst(2))) : nil)
        }
        switch parts[0] {
        case "General_Category", "gc": return set(ofCategory: parts[1])
        case "Script", "sc": return PatternScript.set(named: parts[1], extended: false)
        case "Script_Extensions", "scx": return PatternScript.set(named: parts[1], extended: true)
        default: return nil
        }
    }

    /// The ASCII classes that POSIX writes as `[:alnum:]` and Java as `\p{Alnum}`.
    static func set(ofPOSIXClass name: String) -> PatternSet? {
        let ranges: PatternSet.Ranges? =
            switch name.lowercased() {
            case "alnum": [0x30...0x39, 0x41...0x5A, 0x61...0x7A]
            case "alpha": [0x41...0x5A, 0x61...0x7A]
            case "ascii": [0...0x7F]
            case "blank": [0x09...0x09, 0x20...0x20]
            case "cntrl": [0...0x1F, 0x7F...0x7F]
            case "digit": PatternSet.digits
            case "graph": [0x21...0x7E]
            case "lower": [0x61...0x7A]
            case "print": [0x20...0x7E]
            case "punct": [0x21...0x2F, 0x3A...0x40, 0x5B...0x60, 0x7B...0x7E]
            case "space": [0x09...0x0D, 0x20...0x20]
            case "upper": [0x41...0x5A]
            case "word": PatternSet.word
            case "xdigit": [0x30...0x39, 0x41...0x46, 0x61...0x66]
            default: nil
            }
        return ranges.map { PatternSet(ranges: $0) }
    }

    private static func set(withBareName name: String) -> PatternSet? {
        if let test = binaryTest(named: name) {
            return PatternSet(properties: [PatternProperty(name: name, test: test, includesSurrogates: false)])
        }
        switch name {
        case "Any": return PatternSet().complement()
        case "Assigned": return set(ofCategory: "Cn")?.complement()
        default:
            return set(ofCategory: name) ?? set(ofPOSIXClass: name) ?? PatternScript.set(named: name, extended: false)
        }
    }

    private static func set(ofCategory name: String) -> PatternSet? {
        guard let members = categories(named: name) else { return nil }
        let property = PatternProperty(
            name: name, test: { members.contains($0.generalCategory) }, includesSurrogates: members.contains(.surrogate)
        )
        return PatternSet(properties: [property])
    }

    private static func categories(named name: String) -> [Unicode.GeneralCategory]? {
        switch name {
        case "Lu", "Uppercase_Letter": [.uppercaseLetter]
        case "Ll", "Lowercase_Letter": [.lowercaseLetter]
        case "Lt", "Titlecase_Letter": [.titlecaseLetter]
        case "Lm", "Modifier_Letter": [.modifierLetter]
        case "Lo", "Other_Letter": [.otherLetter]
        case "Mn", "Nonspacing_Mark": [.nonspacingMark]
        case "Mc", "Spacing_Mark": [.spacingMark]
        case "Me", "Enclosing_Mark": [.enclosingMark]
        case "Nd", "Decimal_Number", "digit": [.decimalNumber]
        case "Nl", "Letter_Number": [.letterNumber]
        case "No", "Other_Number": [.otherNumber]
        case "Pc", "Connector_Punctuation": [.connectorPunctuation]
        case "Pd", "Dash_Punctuation": [.dashPunctuation]
        case "Ps", "Open_Punctuation": [.openPunctuation]
        case "Pe", "Close_Punctuation": [.closePunctuation]
        case "Pi", "Initial_Punctuation": [.initialPunctuation]
        case "Pf", "Final_Punctuation": [.finalPunctuation]
        case "Po", "Other_Punctuation": [.otherPunctuation]
        case "Sm", "Math_Symbol": [.mathSymbol]
        case "Sc", "Currency_Symbol": [.currencySymbol]
        case "Sk", "Modifier_Symbol": [.modifierSymbol]
        case "So", "Other_Symbol": [.otherSymbol]
        case "Zs", "Space_Separator": [.spaceSeparator]
        case "Zl", "Line_Separator": [.lineSeparator]
        case "Zp", "Paragraph_Separator": [.paragraphSeparator]
        case "Cc", "Control", "cntrl": [.control]
        case "Cf", "Format": [.format]
        case "Cs", "Surrogate": [.surrogate]
        case "Co", "Private_Use": [.privateUse]
        case "Cn", "Unassigned": [.unassigned]
        case "LC", "Cased_Letter", "L&": [.uppercaseLetter, .lowercaseLetter, .titlecaseLetter]
        case "L", "Letter": [.uppercaseLetter, .lowercaseLetter, .titlecaseLetter, .modifierLetter, .otherLetter]
        case "M", "Mark", "Combining_Mark": [.nonspacingMark, .spacingMark, .enclosingMark]
        case "N", "Number": [.decimalNumber, .letterNumber, .otherNumber]
        case "P", "Punctuation", "punct":
            [
                .connectorPunctuation, .dashPunctuation, .openPunctuation, .closePunctuation, .initialPunctuation,
                .finalPunctuation, .otherPunctuation,
            ]
        case "S", "Symbol": [.mathSymbol, .currencySymbol, .modifierSymbol, .otherSymbol]
        case "Z", "Separator": [.spaceSeparator, .lineSeparator, .paragraphSeparator]
        case "C", "Other": [.control, .format, .surrogate, .privateUse, .unassigned]
        default: nil
        }
    }

    private static func binaryTest(named name: String) -> Test? {
        switch name {
        case "ASCII_Hex_Digit", "AHex": { $0.isASCIIHexDigit }
        case "Alphabetic", "Alpha": { $0.isAlphabetic }
        case "Bidi_Control", "Bidi_C": { $0.isBidiControl }
        case "Bidi_Mirrored", "Bidi_M": { $0.isBidiMirrored }
        case "Case_Ignorable", "CI": { $0.isCaseIgnorable }
        case "Cased": { $0.isCased }
        case "Changes_When_Casefolded", "CWCF": { $0.changesWhenCaseFolded }
        case "Changes_When_Casemapped", "CWCM": { $0.changesWhenCaseMapped }
        case "Changes_When_Lowercased", "CWL": { $0.changesWhenLowercased }
        case "Changes_When_NFKC_Casefolded", "CWKCF": { $0.changesWhenNFKCCaseFolded }
        case "Changes_When_Titlecased", "CWT": { $0.changesWhenTitlecased }
        case "Changes_When_Uppercased", "CWU": { $0.changesWhenUppercased }
        case "Dash": { $0.isDash }
        case "Default_Ignorable_Code_Point", "DI": { $0.isDefaultIgnorableCodePoint }
        case "Deprecated", "Dep": { $0.isDeprecated }
        case "Diacritic", "Dia": { $0.isDiacritic }
        case "Emoji": { $0.isEmoji }
        case "Emoji_Modifier", "EMod": { $0.isEmojiModifier }
        case "Emoji_Modifier_Base", "EBase": { $0.isEmojiModifierBase }
        case "Emoji_Presentation", "EPres": { $0.isEmojiPresentation }
        case "Extender", "Ext": { $0.isExtender }
        case "Grapheme_Base", "Gr_Base": { $0.isGraphemeBase }
        case "Grapheme_Extend", "Gr_Ext": { $0.isGraphemeExtend }
        case "Hex_Digit", "Hex": { $0.isHexDigit }
        case "IDS_Binary_Operator", "IDSB": { $0.isIDSBinaryOperator }
        case "IDS_Trinary_Operator", "IDST": { $0.isIDSTrinaryOperator }
        case "ID_Continue", "IDC": { $0.isIDContinue }
        case "ID_Start", "IDS": { $0.isIDStart }
        case "Ideographic", "Ideo": { $0.isIdeographic }
        case "Join_Control", "Join_C": { $0.isJoinControl }
        case "Logical_Order_Exception", "LOE": { $0.isLogicalOrderException }
        case "Lowercase", "Lower": { $0.isLowercase }
        case "Math": { $0.isMath }
        case "Noncharacter_Code_Point", "NChar": { $0.isNoncharacterCodePoint }
        case "Pattern_Syntax", "Pat_Syn": { $0.isPatternSyntax }
        case "Pattern_White_Space", "Pat_WS": { $0.isPatternWhitespace }
        case "Quotation_Mark", "QMark": { $0.isQuotationMark }
        case "Radical": { $0.isRadical }
        case "Sentence_Terminal", "STerm": { $0.isSentenceTerminal }
        case "Soft_Dotted", "SD": { $0.isSoftDotted }
        case "Terminal_Punctuation", "Term": { $0.isTerminalPunctuation }
        case "Unified_Ideograph", "UIdeo": { $0.isUnifiedIdeograph }
        case "Uppercase", "Upper": { $0.isUppercase }
        case "Variation_Selector", "VS": { $0.isVariationSelector }
        case "White_Space", "WSpace", "space": { $0.isWhitespace }
        case "XID_Continue", "XIDC": { $0.isXIDContinue }
        case "XID_Start", "XIDS": { $0.isXIDStart }
        default: nil
        }
    }
}

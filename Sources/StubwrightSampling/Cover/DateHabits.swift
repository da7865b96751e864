import StubwrightDocument
import StubwrightSchema

/// How a server writes its dates and times, where `date-time` and `time` leave it a choice: a contract's `dates`.
package struct DateHabits: Hashable, Sendable {
    package enum Frequency: String, CaseIterable, Sendable {
        case sometimes, never, always
    }

    /// Of a second.
    package var fractions: Frequency
    /// From UTC, in place of `Z`.
    package var offsets: Frequency

    package init(fractions: Frequency = .sometimes, offsets: Frequency = .sometimes) {
        self.fractions = fractions
        self.offsets = offsets
    }

    /// The reverse of `settings`.
    package init(settings: [String: String]) {
        fractions = settings["fractions"].flatMap(Frequency.init) ?? .sometimes
        offsets = settings["offsets"].flatMap(Frequency.init) ?? .sometimes
    }

    /// The keys and values that differ from the default, as the configuration and generated code spell them.
    package var settings: [(key: String, value: String)] {
        [("fractions", fractions), ("offsets", offsets)].filter { $1 != .sometimes }.map { ($0, $1.rawValue) }
    }

    /// These habits and each narrower one, the widest first.
    var narrowings: [DateHabits] {
        let choices: (Frequency) -> [Frequency] = { $0 == .sometimes ? Frequency.allCases : [$0] }
        let all: [DateHabits] = choices(offsets).flatMap { offsets in
            choices(fractions).map { DateHabits(fractions: $0, offsets: offsets) }
        }
        return all.sorted { $0.settings.count < $1.settings.count }
    }

    /// The narrowings that leave no choice.
    var forms: [DateHabits] { narrowings.filter { $0.fractions != .sometimes && $0.offsets != .sometimes } }

    /// How the server may write a text, the likeliest first. Anything but a date-time or a time stays as it is.
    func spellings(of text: String) -> [String] {
        guard let time = Timestamp(text) else { return [text] }
        let parts: [String] =
            switch fractions {
            case .never: [""]
            case .always where time.fraction.isEmpty: [".123", ".123456", ".1234567", ".123456789"]
            default: [time.fraction]
            }
        let zones: [String] =
            switch offsets {
            case .never where time.hasOffset: ["Z"]
            case .always where time.zone.uppercased() == "Z": ["+02:00", "+00:00"]
            default: [time.zone]
            }
        return parts.flatMap { fraction in zones.map { time.stem + fraction + $0 } }
    }

    /// Whether a variation asks for a form that the server never writes.
    func rulesOut(_ variation: Variation) -> Bool {
        guard variation.source.key?.string == "format", case .value(.string(let text)) = variation.goal else {
            return false
        }
        return spellings(of: text) != [text]
    }
}

/// A date-time or a time, cut where the optional parts begin.
struct Timestamp {
    let stem: String
    /// With its point, or empty.
    let fraction: String
    /// Empty for a local date-time, which only a string with no `format` can be.
    let zone: String

    var hasOffset: Bool { zone.count > 1 }

    init?(_ text: String) {
        let isZoned: Bool = text.withUTF8Bytes { Format.dateTime.accepts($0) || Format.time.accepts($0) }
        guard isZoned || (text + "Z").withUTF8Bytes(Format.dateTime.accepts) else { return nil }
        let afterHours: Substring = text.drop { $0 != ":" }
        let ending: Substring = afterHours.dropFirst(":00:00".count)
        stem = String(text.dropLast(ending.count))
        fraction = String(ending.prefix { $0 == "." || $0.isNumber })
        zone = String(ending.dropFirst(fraction.count))
    }
}

import StubwrightDocument

/// Dates, times and durations, by the grammars of RFC 3339.
extension FormatScanner {
    mutating func dateTimeFault() -> FormatFault? {
        if let fault = dateFault() { return fault }
        guard !isAtEnd else { return .because("it has a date but no time") }
        guard take("T") || take("t") else { return .because("a 'T' must stand between the date and the time") }
        return timeFault()
    }

    /// Reads a date, and leaves what follows it to the caller.
    mutating func dateFault() -> FormatFault? {
        guard let year = number(digits: 4), take("-"), let month = number(digits: 2), take("-"),
            let day = number(digits: 2)
        else { return .because("the date must be written YYYY-MM-DD") }
        guard (1...12).contains(month) else { return .because("the month must be 01 to 12") }
        guard day > 0 else { return .because("days start at 01") }
        let days: Int =
            switch month {
            case 2: year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28
            case 4, 6, 9, 11: 30
            default: 31
            }
        return day <= days ? nil : .shortMonth(year: year, month: month, days: days)
    }

    mutating func timeFault() -> FormatFault? {
        guard let hour = number(digits: 2), take(":"), let minute = number(digits: 2) else {
            return .because("the time must be written hh:mm:ss")
        }
        guard take(":") else { return .because("it has no seconds") }
        guard let second = number(digits: 2) else { return .because("the seconds must have two digits") }
        guard hour < 24 else { return .because("the hour must be 00 to 23") }
        guard minute < 60 else { return .because("the minutes must be 00 to 59") }
        guard second <= 60 else { return .because("the seconds must be 00 to 59") }
        if take("."), skip(.digits) == 0 { return .because("it has no digits after the decimal point") }
        guard !isAtEnd else { return .because("it has no time zone offset") }
        var offset = 0
        if !take("Z"), !take("z") {
            let sign: Int = sees("-") ? -1 : 1
            guard take("+") || take("-"), let hours = number(digits: 2) else {
                return .because("the time must end with Z or an offset such as +01:00")
            }
            guard take(":"), let minutes = number(digits: 2) else {
                return .because("the time zone offset needs a colon and minutes, as in +01:00")
            }
            guard hours < 24, minutes < 60 else { return .because("the time zone offset is out of range") }
            offset = sign * (hours * 60 + minutes)
        }
        guard isAtEnd else { return .because("it has more after the time zone offset") }
        let isLastMinuteOfDay: Bool = (hour * 60 + minute - offset + 1440) % 1440 == 1439
        return second < 60 || isLastMinuteOfDay ? nil : .because("a leap second falls only at 23:59:60 UTC")
    }

    /// A duration as ISO 8601 and the libraries of servers write it: with signs, any units, and a fraction in the last.
    mutating func isoDurationFault() -> FormatFault? {
        _ = take("-")
        guard take("P") else { return .because("it must start with 'P'") }
        guard !isAtEnd else { return .because("it has nothing after 'P'") }
        if let fault = amountsFault(units: "YMWD") { return fault }
        guard take("T") else { return leftover }
        guard !isAtEnd else { return .because("it has nothing after 'T'") }
        return amountsFault(units: "HMS") ?? leftover
    }

    private mutating func amountsFault(units: StaticString) -> FormatFault? {
        let order = UnsafeBufferPointer<UInt8>(start: units.utf8Start, count: units.utf8CodeUnitCount)
        var previous: Int = -1
        while !isAtEnd, text[position].isASCIIDigit || sees("-") {
            _ = take("-")
            guard skip(.digits) > 0 else { return .because("a '-' needs a number after it") }
            let hasFraction: Bool = take(".") || take(",")
            if hasFraction, skip(.digits) == 0 { return .because("it has no digits after the decimal point") }
            guard !isAtEnd, let rank = order.firstIndex(of: text[position]) else {
                return .because("each number needs a unit: Y, M or D, or after 'T', H, M or S")
            }
            guard rank > previous else { return .because("its units are out of order") }
            previous = rank
            position += 1
            if hasFraction, !isAtEnd { return .because("only its last number can have a fraction") }
        }
        return nil
    }

    /// What RFC 3339 refuses in a duration that ISO 8601 accepts.
    func durationFault() -> FormatFault? {
        if text.contains(where: { $0 == "." || $0 == "," }) { return .because("its numbers must be whole") }
        if text.contains(where: { $0 == "-" }) { return .because("it cannot be negative") }
        var previous: UInt8 = 0
        var units = 0
        for unit in text.dropFirst() where unit.isASCIILetter {
            if (previous == "Y" && unit == "D") || (previous == "H" && unit == "S") {
                return .because("it skips a unit, so add 0M")
            }
            previous = unit
            units += 1
        }
        let mixesWeeks: Bool = units > 1 && text.contains { $0 == "W" }
        return mixesWeeks ? .because("weeks cannot be combined with other units") : nil
    }
}

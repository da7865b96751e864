import StubwrightContract
import StubwrightDocument
import StubwrightHTTP

/// Holding a decoder to bodies as they are sent.
extension DecodingCheck {
    /// As `run`, with each payload written in its media type. A stream is checked for each kind of event: a model is
    /// given the JSON of its data, and a parser the stream of that one event.
    package static func run(
        bodiesOf sampler: Sampler, isParser: Bool, exempt: [String], limit: Int, dates: DateHabits,
        decode: ([UInt8]) -> Rejection?, observe: ([UInt8]) -> [KeyUse]
    ) throws(Finding) -> Report {
        guard let events = sampler.events else {
            let bytes: (JSON) -> [UInt8] = try sampler.decodableForm()
            return try run(sampler, exempt: exempt, limit: limit, dates: dates) {
                decode(bytes($0))
            } observe: {
                observe(bytes($0))
            }
        }
        let kinds: [EventKind] = try sampler.eventKinds().filter { !$0.isText || (isParser && events.describesFields) }
        guard !kinds.isEmpty else {
            throw Finding(.noSample, "\(sampler.subject) has no schema for JSON in its events", at: sampler.location)
        }
        var report = Report()
        var seen: Set<[String]> = []
        var mistakenExemptions: [Finding]?
        for kind in kinds {
            func bytes(_ data: JSON) -> [UInt8] {
                Array((isParser ? events.text(of: kind.event(with: data)) : data.text()).utf8)
            }
            let found: Report = try run(kind.data, exempt: exempt, limit: limit, dates: dates) {
                !isParser && $0 == .string(EventStream.endMark) ? nil : decode(bytes($0))
            } observe: {
                observe(bytes($0))
            }
            report.findings += found.findings.filter { $0.rule != .usage }
            // An exemption is mistaken only if it is so for every kind.
            let mistaken: [Finding] = found.findings.filter { $0.rule == .usage }
            mistakenExemptions = (mistakenExemptions ?? mistaken).filter { mistaken.map(\.claim).contains($0.claim) }
            for fault in found.faults
            where seen.insert([fault.path.text, fault.claim, fault.objection, String(fault.location.offset)]).inserted {
                report.faults.append(
                    DecodingFault(
                        path: fault.path, claim: fault.claim, location: fault.location, objection: fault.objection,
                        details: (kind.name.map { ["event: \($0)"] } ?? []) + fault.details, cure: fault.cure))
            }
        }
        report.findings = report.findings.uniqued + (mistakenExemptions ?? [])
        return report
    }
}

extension Finding {
    /// The message without its hint.
    fileprivate var claim: String { message.split(atFirst: ";").before }
}

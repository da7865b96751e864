import StubwrightDocument

/// Finding out which `dates` setting would end a failure.
extension DecodingCheck {
    /// The widest habits under which each payload of a mistake gets past it. Nil where no habits would do.
    func habits(ending mistake: [Evidence]) -> DateHabits? {
        guard mistake.allSatisfy({ $0.cause.time != nil }) else { return nil }
        let otherRepairs: [PayloadEdit] = known.filter { $0.cause?.time == nil }
        let accepted: [DateHabits] = dates.forms.filter { form in
            mistake.allSatisfy { evidence in
                // Such a variation is not tried under these habits. The plain form is also what most samples have.
                if let time = evidence.cause.time, form.spellings(of: time) != [time],
                    Solver.times.values.contains(where: { $0.dropFirst().contains(time) })
                {
                    return true
                }
                let rejection: Rejection? = decode(
                    sampler.respelled(evidence.payload.applying(otherRepairs).json, by: form))
                return rejection == nil || rejection == evidence.nextRejection
            }
        }
        let widest: DateHabits? = dates.narrowings.first { $0.forms.allSatisfy(accepted.contains) }
        return widest == dates ? nil : widest
    }

    /// A cause's claim, about the date as the model was given it.
    func claim(of cause: RefusalCause) -> String {
        guard let time = cause.time, let given = dates.spellings(of: time).first else { return cause.claim }
        return cause.claim.replacing(each: Solver.claim(ofTime: time), with: Solver.claim(ofTime: given))
            .replacing(each: time.quoted, with: given.quoted)
    }
}

import StubwrightDocument

/// Something that will be reported, before it is put into words.
enum Matter {
    /// `misspelling` is the key that may have been meant as a missing one.
    case fault(Fault, misspelling: Cursor? = nil)
    /// All the faults under one `x-message`.
    case worded([Fault], by: Schema)
    case remark(Remark)
    case misspelled(key: Cursor, object: Cursor, meant: Node)
    case undeclared(key: Cursor, object: Cursor, declarer: Schema)

    /// The key or value that the finding points at.
    var place: Cursor {
        switch self {
        case .fault(let fault, _): fault.place
        case .worded(let faults, _): faults[0].place
        case .remark(let remark): remark.value
        case .misspelled(let key, _, _), .undeclared(let key, _, _): key
        }
    }
}

extension Fault {
    fileprivate var place: Cursor {
        switch kind {
        case .extraProperty(let key), .propertyName(let key): key
        default: value
        }
    }
}

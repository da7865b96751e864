import StubwrightDocument

extension Validator {
    /// Whether a value is found to fit within `steps`, from which those taken are subtracted. It lets a search that
    /// asks many times bound its whole work. No value fits a schema that cannot be used.
    package func accepts(_ value: Node, _ schema: Schema, direction: Direction?, steps: inout Int) -> Bool {
        func verdict(levels: Int) -> Bool? {
            let trail: UnsafeMutableBufferPointer<Evaluation.Step> = .allocate(capacity: levels)
            defer { trail.deallocate() }
            // One evaluation that would take more is a payload that `validate` refuses.
            let granted: Int = min(steps, 5_000_000 + 40 * value.cursor.span)
            var evaluation = Evaluation(
                validator: self, document: value.document, direction: direction,
                assertsFormats: options.assertsFormats, flagsAllUndeclared: false, trail: trail, steps: granted,
                mostRecords: 0)
            let isValid: Bool = evaluation.evaluate(schema, value.cursor, nil)
            switch evaluation.halt {
            case .needsDeepStack: return nil
            case .unusable: return false
            case .outOfSteps, nil:
                steps -= granted - evaluation.steps
                return isValid && evaluation.steps >= 0
            }
        }
        return steps >= 0 && (verdict(levels: 40) ?? verdict(levels: Self.deepTrail) ?? false)
    }
}

import StubwrightDocument
import Testing

@Test(arguments: [[], [2], [1, 3], [1, 2, 2, 2, 4], [0, 1, 2, 3, 4, 5]] as [[Int]])
func aBinarySearchFindsWhatALinearOneDoes(sorted: [Int]) {
    // A slice's indices do not start at zero.
    for numbers in [sorted[...], sorted.dropFirst()] {
        for least in 0...6 {
            let expected = numbers.firstIndex { $0 >= least } ?? numbers.endIndex
            #expect(numbers.partitionPoint { $0 >= least } == expected)
        }
    }
}

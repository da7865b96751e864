#if canImport(Glibc)
    import Glibc
#endif

extension UnsafeMutableRawPointer {
    /// Asks Linux to back a large block with 2 MB pages. Filling it 4 KB at a time costs more than scanning it does:
    /// without this, checking a 19 MB fixture takes a third longer.
    func preferHugePages(bytes: Int) {
        #if canImport(Glibc)
            let page: Int = 2 << 20
            guard bytes > page else { return }
            // Advice on part of a mapping would split it, and `realloc` could then no longer move it whole.
            let lead: Int = Int(bitPattern: self) % Int(getpagesize())
            madvise(self - lead, bytes + lead, MADV_HUGEPAGE)
        #endif
    }
}

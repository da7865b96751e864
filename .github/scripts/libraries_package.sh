#!/bin/bash
# Copies the package to a new folder, with a manifest that keeps only the libraries and their tests. Xcode builds
# every target of a package that it tests, and the tool cannot be built for iOS.
#
#     libraries_package.sh FOLDER
set -euo pipefail

top="$(dirname "$0")/../.."
mkdir "$1"
cp -R "$top/Package.swift" "$top/Sources" "$top/Tests" "$1"
cat >>"$1/Package.swift" <<'SWIFT'

// Each target lists all that it can reach, so one step finds everything.
var kept: Set<String> = ["StubwrightStubsTests", "StubwrightExampleTests", "StubwrightResponderTests"]
for target in package.targets.filter({ kept.contains($0.name) }) {
    for case .byNameItem(let name, _) in target.dependencies { kept.insert(name) }
}
package.targets.removeAll { !kept.contains($0.name) }
package.products.removeAll { !kept.contains($0.name) }
SWIFT

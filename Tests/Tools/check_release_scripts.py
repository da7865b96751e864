#!/usr/bin/env python3
"""Run the GitHub workflows' scripts: on archives of the real tool, on the manifest, and on a stand-in for Xcode."""

import hashlib
import json
import os
import re
import sys
import tempfile
import textwrap
from pathlib import Path

from support.tally import REPOSITORY, Tally, must, run, tool_argument, write

SCRIPTS = REPOSITORY / ".github/scripts"
URL = "https://github.example/some-team/stubwright"
SYSTEMS = ["darwin-arm64", "darwin-x86_64", "linux-x86_64"]
PHONE_18, PHONE_26, OTHER = (f"{digit * 8}-AAAA-BBBB-CCCC-{digit * 12}" for digit in "123")
XCRUN = f"""\
#!/bin/sh
if [ "$1" = --sdk ]; then exec cat "$DEVELOPER_DIR/ios"; fi
cat <<END
== Devices ==
-- iOS 18.2 --
    iPad (A16) ({OTHER}) (Shutdown)
-- iOS 18.5 --
    iPhone SE (3rd generation) ({PHONE_18}) (Shutdown)
    iPhone 16 ({OTHER}) (Shutdown)
-- iOS 26.5 --
    iPhone 17 ({PHONE_26}) (Shutdown)
END
"""


def release(tally: Tally, tool: Path, work: Path) -> None:
    version = must(work, tool, "--version").split()[1]
    for tag in [version, f"v{version}", f"{version}1", ""]:
        outcome = run(work, "bash", SCRIPTS / "check_tag.sh", tag)
        tally.expect(f"the tag '{tag}'", (outcome.returncode == 0) == (tag == version), outcome)

    must(REPOSITORY, "bash", "Tests/Tools/shell/install.sh", tool, work / "files")
    folder = work / "files"
    for system in SYSTEMS:
        folder = folder.rename(work / f"stubwright-{version}-{system}")
        refused = run(work, "bash", SCRIPTS / "describe_release.sh", ".", URL, version).returncode != 0
        tally.expect(f"there is no formula without {system}", refused and not (work / "stubwright.rb").exists())
        must(work, "tar", "-czf", f"{folder.name}.tar.gz", folder.name)
    for url, tag in [(URL, "9.9.9"), (URL + '"', version)]:
        outcome = run(work, "bash", SCRIPTS / "describe_release.sh", ".", url, tag)
        tally.expect(f"{url} at {tag} is refused", outcome.returncode != 0, outcome)

    must(work, "bash", SCRIPTS / "describe_release.sh", ".", URL, version)
    formula = (work / "stubwright.rb").read_text()
    sums = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in sorted(work.glob("*.tar.gz"))}
    expected = [(f"{URL}/releases/download/{version}/{name}", digest) for name, digest in sums.items()]
    tally.expect("the formula's archives", re.findall(r'url "(.*)"\s+sha256 "(.*)"', formula) == expected, formula)
    tally.expect("the formula is filled in", re.search("@[A-Z]", formula) is None, formula)
    tally.expect("the checksums hold", must(work, "shasum", "-c", "SHA256SUMS").count(": OK") == len(SYSTEMS))
    contract = textwrap.dedent(formula.split("<<~YAML\n")[1].split("    YAML\n")[0])
    trial = write(work / "trial", {"contracts/shop.yaml": contract, "fixtures/shop/item/200.json": "{}"})
    outcome = run(trial, folder / "bin/stubwright", "check")
    tally.expect("the formula's own test", outcome.returncode == 1 and "(required)" in outcome.stdout, outcome)


def xcodes(tally: Tally, work: Path) -> None:
    installed = {"16": "18.0", "16.2": "18.2", "16.4": "18.5", "26.4.1": "26.5", "26.10": "26.10", "26.11_beta": "26.5"}
    write(work, {f"Xcode_{name}.app/Contents/Developer/ios": ios for name, ios in installed.items()} | {"xcrun": XCRUN})
    (work / "xcrun").chmod(0o755)
    (work / "Xcode_26.4.app").symlink_to("Xcode_26.4.1.app")
    environment = {"APPLICATIONS": str(work), "PATH": f"{work}{os.pathsep}{os.environ['PATH']}"}
    for request, name, phone in [
        ("oldest 16", "16", ""),
        ("oldest 26", "26.4.1", ""),
        ("newest 26", "26.10", ""),
        ("oldest 16 simulator", "16.4", PHONE_18),
        ("newest 26 simulator", "26.4.1", PHONE_26),
    ]:
        printed = must(work, "bash", SCRIPTS / "choose_xcode.sh", *request.split(), **environment)
        expected = f"SIMULATOR={phone}\n" if phone else ""
        expected += f"DEVELOPER_DIR={work}/Xcode_{name}.app/Contents/Developer\n"
        tally.expect(request, printed == expected, printed)
    outcome = run(work, "bash", SCRIPTS / "choose_xcode.sh", "newest", "2", **environment)
    tally.expect("a missing Xcode is an error", outcome.returncode == 1 and not outcome.stdout, outcome)


def libraries(tally: Tally, work: Path) -> None:
    must(REPOSITORY, "bash", SCRIPTS / "libraries_package.sh", work)
    package = json.loads(must(work, "swift", "package", "describe", "--type", "json"))
    kinds = {target["name"]: target["type"] for target in package["targets"]}
    tests = sorted(name for name, kind in kinds.items() if kind == "test")
    expected = ["StubwrightExampleTests", "StubwrightResponderTests", "StubwrightStubsTests"]
    tally.expect("iOS gets the libraries' tests", tests == expected, tests)
    tally.expect("iOS gets no tool, plugin or system library", set(kinds.values()) == {"library", "test"}, kinds)
    # With a single product, Xcode would name the scheme after that.
    tally.expect("the scheme is Stubwright-Package", package["name"] == "Stubwright" and len(package["products"]) > 1)


def main() -> int:
    tally = Tally()
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary).resolve()
        release(tally, tool_argument(__doc__), work)
        xcodes(tally, work / "Applications")
        libraries(tally, work / "Stubwright")
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())

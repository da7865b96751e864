"""The package's targets and platforms, as SwiftPM describes them."""

import functools
import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from support.tally import REPOSITORY


@dataclass(frozen=True)
class Target:
    name: str
    folder: Path
    sources: list[Path]
    # One of library, executable, plugin, test and system-target.
    kind: str = "library"
    # All that it reaches, since the manifest makes each dependency direct.
    dependencies: tuple[str, ...] = ()
    is_in_product: bool = True
    is_in_library: bool = True


@dataclass(frozen=True)
class Package:
    # Each comes after its dependencies.
    targets: dict[str, Target]
    # The oldest version of each, as {"macos": "12.0"}.
    platforms: dict[str, str]
    # What SwiftPM gives as -package-name, which it takes from the folder.
    identity: str


@functools.cache
def package() -> Package:
    command = ["swift", "package", "describe", "--type", "json"]
    description = json.loads(subprocess.run(command, cwd=REPOSITORY, stdout=subprocess.PIPE, check=True).stdout)
    libraries = {product["name"] for product in description["products"] if "library" in product["type"]}
    targets = [
        Target(
            name=target["name"],
            folder=REPOSITORY / target["path"],
            sources=[REPOSITORY / target["path"] / source for source in target["sources"]],
            kind=target["type"],
            dependencies=tuple(target.get("target_dependencies", [])),
            is_in_product="product_memberships" in target,
            is_in_library=not libraries.isdisjoint(target.get("product_memberships", [])),
        )
        for target in description["targets"]
    ]
    return Package(
        targets={target.name: target for target in sorted(targets, key=lambda target: len(target.dependencies))},
        platforms={platform["name"]: platform["version"] for platform in description["platforms"]},
        identity=re.sub(r"^\d|\W", "_", REPOSITORY.name.lower()),
    )

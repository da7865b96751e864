"""How to start Specmatic, which two benchmarks compare with."""

import importlib.util
import sys
from pathlib import Path

SPECMATIC_ENVIRONMENT = {"SPECMATIC_DISABLE_TELEMETRY": "true"}


def specmatic_command(*arguments: str) -> list[str]:
    package = importlib.util.find_spec("specmatic")
    if package is None or not package.submodule_search_locations:
        sys.exit("Specmatic is not installed; Tests/Benchmarks/requirements.txt names it")
    jar = next(Path(package.submodule_search_locations[0]).rglob("specmatic.jar"))
    return ["java", "-jar", str(jar), *arguments]

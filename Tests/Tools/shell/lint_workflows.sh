#!/bin/bash
# Runs actionlint on the GitHub workflows, and shellcheck on the shell scripts. It installs both if they are missing.
set -euo pipefail
cd "$(dirname "$0")/../../.."

tools="$PWD/.build/actionlint"
PATH="$PATH:$tools/bin"
has() { command -v "$1" >/dev/null; }

if has actionlint && has shellcheck; then
    :
elif has brew; then
    brew install actionlint shellcheck
elif has micromamba; then
    micromamba create --yes --quiet --prefix "$tools" --channel conda-forge actionlint shellcheck
else
    echo "error: install actionlint and shellcheck, or else Homebrew or micromamba, which have both" >&2
    exit 2
fi

# actionlint passes in silence when it cannot use shellcheck, so each of them must first catch a slip.
catches() {
    local report
    report="$(sed "s/run: make check/run: $2/" .github/workflows/test.yml | actionlint - || true)"
    if [[ $report != *"$1"* ]]; then
        echo "error: actionlint did not catch: $2" >&2
        exit 1
    fi
}
catches "potentially untrusted" "echo \${{ github.head_ref }}"
catches SC2086 "ls \$GITHUB_REF_NAME"

actionlint .github/workflows/*.yml
shellcheck .ci/run .github/scripts/*.sh Tests/Tools/shell/*.sh Tests/Fuzz/run.sh

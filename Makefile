# Keep this file working with GNU Make 3.81, which macOS ships.

# The folder of the test data, if it is not ../shared.
SHARED ?=
# Given to every build. SwiftPM recompiles when flags change, so keep them the same from one call to the next.
SWIFT_FLAGS ?=
# What to build for the tests. `.ci/run` names their product, which is quicker but not the same in every toolchain.
TEST_BUILD ?= --build-tests
# How long each fuzz target runs.
FUZZ_SECONDS ?= 600
# Where `make install` puts bin/stubwright and share/.
PREFIX ?= /usr/local
export SHARED SWIFT_FLAGS

TOOL := .build/release/stubwright
VENV := .build/venv
PIP_INSTALL := $(VENV)/bin/python -m pip install --quiet --disable-pip-version-check --requirement
REQUIRE := bash Tests/Tools/shell/require.sh
SWIFT_FILES := Package.swift Sources Tests
# These wait for requests, with deadlines. They run first and apart, since long tests can hold every thread for a minute.
WAITING_TESTS := ^Stubwright(Stubs|Example|Codegen)Tests

.PHONY: build install dist check debug test lint format swift60 apple conformance bench fuzz races libraries python
# SwiftPM and the package managers each hold a lock.
.NOTPARALLEL:

# Only the one product: the test libraries cannot be linked with a static standard library.
build: libraries
	swift build --configuration release --product stubwright $$(bash Tests/Tools/shell/release_flags.sh) $(SWIFT_FLAGS)

install: build
	bash Tests/Tools/shell/install.sh $(TOOL) "$(DESTDIR)$(PREFIX)"

dist: build
	rm -rf .build/dist
	@set -e; name="$$($(TOOL) --version | tr ' ' -)-$$(uname -s | tr A-Z a-z)-$$(uname -m)"; \
	bash Tests/Tools/shell/install.sh $(TOOL) ".build/dist/$$name"; \
	tar -C .build/dist -czf ".build/dist/$$name.tar.gz" "$$name"; \
	echo ".build/dist/$$name.tar.gz"

check: build
	$(TOOL) check

debug: libraries
	swift build $(TEST_BUILD) $(SWIFT_FLAGS)

test: debug
	@$(REQUIRE) git curl ps
	swift test --skip-build --filter '$(WAITING_TESTS)'
	swift test --skip-build --skip '$(WAITING_TESTS)'

lint: python
	swift format lint --strict --parallel --recursive $(SWIFT_FILES)
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy --strict --cache-dir .build/mypy Tests/Tools Tests/Benchmarks
	bash Tests/Tools/shell/lint_workflows.sh

format: python
	swift format --in-place --parallel --recursive $(SWIFT_FILES)
	$(VENV)/bin/ruff check --fix-only .
	$(VENV)/bin/ruff format .

# Both stand in for Xcode.
ifeq ($(shell uname -s),Darwin)
swift60 apple:
	@echo "make $@ is not needed on macOS: it stands in for Xcode on Linux."
else
swift60:
	@$(REQUIRE) python
	python3 Tests/Tools/check_swift60.py

apple: python libraries
	$(PIP_INSTALL) Tests/Tools/StandIns/requirements.txt
	$(VENV)/bin/python Tests/Tools/check_apple.py
endif

conformance: build
	@$(REQUIRE) git curl python node
	python3 Tests/Tools/run_checks.py --tool $(TOOL)

bench: python build
	$(PIP_INSTALL) Tests/Benchmarks/requirements.txt
	$(VENV)/bin/python Tests/Benchmarks/check.py $(TOOL)
	$(VENV)/bin/python Tests/Benchmarks/staged.py $(TOOL)
	$(VENV)/bin/python Tests/Benchmarks/decoding.py $(TOOL)
	$(VENV)/bin/python Tests/Benchmarks/stubs.py $(TOOL)
	@$(REQUIRE) nginx wrk java
	$(VENV)/bin/python Tests/Benchmarks/serve.py $(TOOL)
	$(VENV)/bin/python Tests/Benchmarks/diff.py $(TOOL)
	@$(REQUIRE) gnu-time
	$(VENV)/bin/python Tests/Benchmarks/growth.py $(TOOL)

fuzz: libraries
	bash Tests/Fuzz/run.sh $(FUZZ_SECONDS)

races: libraries
	swift test --sanitize=thread --scratch-path .build/races --filter 'HTTPServerTests|ServedStubsTests|[.]AnswerTests|DefaultsTests|StreamDeliveryTests'

libraries:
	@$(REQUIRE) pkg-config libyaml libcrypto

python: $(VENV)/installed

$(VENV)/installed: Tests/Tools/requirements.txt
	@$(REQUIRE) python
	python3 -m venv --clear $(VENV)
	$(PIP_INSTALL) $<
	@touch $@

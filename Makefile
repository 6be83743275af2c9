# Every target does its own set-up. It needs Rust, Node 20+ and Python 3.11+, and nothing else on PATH.

PROFILE ?= dev
BUILT := target/$(if $(filter dev,$(PROFILE)),debug,$(PROFILE))
DYLIB := $(if $(filter Darwin,$(shell uname)),dylib,so)

export PATH := $(CURDIR)/.venv/bin:$(CURDIR)/node_modules/.bin:$(PATH):$(CURDIR)/.tools/linters/bin
export PYO3_BUILD_EXTENSION_MODULE := 1
# The module is abi3, so a change of interpreter need not rebuild it.
export PYO3_NO_PYTHON := 1

RUST_SOURCES := Cargo.toml Cargo.lock $(shell find parity bindings -type f -not -path '*/tests/*' \
	\( -path 'parity/*/src/*' -o -path '*/templates/*' -o -name '*.rs' -o -name Cargo.toml \))
NODE_SOURCES := package.json bindings/node/tsconfig.json $(shell find bindings/node/src -name '*.ts')
LONE_RUST := examples/meilisearch/rust/half.rs bench/floor.rs
TEST_PACKAGES := tests/package.json $(filter-out tests/corpus/%,$(wildcard tests/requirements.txt tests/*/requirements.txt))
EXAMPLE_PACKAGES := $(wildcard examples/*/package.json examples/*/requirements.txt)
VENDOR_PACKAGES := $(wildcard tests/corpus/vendors/package.json tests/corpus/vendors/requirements.txt)
# Each package.json or requirements.txt has a stamp that says it is installed.
installed = $(patsubst %package.json,%node_modules/.installed,$(patsubst %requirements.txt,.venv/%.installed,$(1)))

.PHONY: parity parity-all build test lint format schemas conform corpus dist installs bench clean
.DELETE_ON_ERROR:

parity: build $(call installed,examples/meilisearch/package.json examples/meilisearch/requirements.txt)
	@.venv/bin/parity run

# With the Rust half too.
parity-all: build $(call installed,examples/meilisearch/package.json examples/meilisearch/requirements.txt)
	@.venv/bin/parity run --all-halves

build: node_modules/sdk-parity/package.json

test: build .venv/libraries/.installed $(call installed,$(TEST_PACKAGES) $(filter examples/meilisearch/%,$(EXAMPLE_PACKAGES)))
	cargo test --locked --workspace
	.venv/bin/python -m pytest -q -n 2

lint: $(call installed,package.json tests/requirements.txt)
	cargo fmt --all --check
	rustfmt --check --edition 2024 $(LONE_RUST)
	cargo clippy --locked --workspace --all-targets -- -D warnings
	node_modules/.bin/biome ci --error-on-warnings
	node_modules/.bin/tsc -p bindings/node --noEmit
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy

format: $(call installed,package.json tests/requirements.txt)
	cargo fmt --all
	rustfmt --edition 2024 $(LONE_RUST)
	node_modules/.bin/biome check --write
	.venv/bin/ruff check --fix-only
	.venv/bin/ruff format

schemas: build
	for each in schemas/*.schema.json; do .venv/bin/parity schema $$(basename $$each .schema.json) > $$each; done
	.venv/bin/python bindings/generate_types.py

SERVICE_PACKAGES := $(filter examples/kindgi/% examples/tesseron/% examples/mcp/%,$(EXAMPLE_PACKAGES))

conform: build examples/kindgi/.specs $(call installed,tests/requirements.txt $(SERVICE_PACKAGES))
	.venv/bin/python -m pytest -q -n 2 -o addopts=--import-mode=importlib tests/corpus/conform

# The Kindgi fixtures hold answers to the schemas that its package ships.
examples/kindgi/.specs: .venv/examples/kindgi/.installed
	rm -rf $@ && cp -R "$$(.venv/bin/python -c 'import kindgi; print(kindgi.__path__[0])')/_specs" $@

corpus: build dist conform $(call installed,$(TEST_PACKAGES) tests/corpus/requirements.txt packaging/requirements.txt $(VENDOR_PACKAGES) $(EXAMPLE_PACKAGES))
	.ci/tools
	.venv/bin/python -m pytest -q -n 2 -o addopts=--import-mode=importlib tests/corpus --ignore tests/corpus/conform

include packaging/dist.mk bench/bench.mk

clean:
	rm -rf target dist .tools .venv node_modules tests/node_modules examples/*/node_modules bench/*/node_modules examples/kindgi/.specs bindings/node/lib bindings/node/native

# The development build, installed where a user's would be: .venv and node_modules.
node_modules/sdk-parity/package.json: $(RUST_SOURCES) $(NODE_SOURCES) .venv/profile-$(PROFILE) node_modules/.installed
	cargo build --locked --workspace $(if $(filter dev,$(PROFILE)),,--exclude sdk-parity) --profile $(PROFILE)
	install $(BUILT)/parity .venv/bin/parity
	install $(BUILT)/libsdk_parity_python.$(DYLIB) bindings/python/sdk_parity/_native.abi3.so
	echo "$(CURDIR)/bindings/python" > "$$(.venv/bin/python -c 'import site; print(site.getsitepackages()[0])')/sdk_parity.pth"
	rm -rf $(@D) && mkdir -p $(@D)/bindings/node/native
	install $(BUILT)/libsdk_parity_node.$(DYLIB) $(@D)/bindings/node/native/$$(node -p '`$${process.platform}-$${process.arch}`').node
	node_modules/.bin/tsc -p bindings/node --outDir $(@D)/bindings/node/lib
	cp -R schemas $(@D)/
	cp package.json $@

.venv/profile-%: .venv/pyvenv.cfg
	@rm -f .venv/profile-* && touch $@

.venv/pyvenv.cfg:
	python3 -m venv .venv

.venv/%.installed: %requirements.txt .venv/pyvenv.cfg
	.venv/bin/python -m pip install --quiet --requirement $<
	@mkdir -p $(@D) && touch $@

# Libraries that would change other tests if they were always importable.
.venv/libraries/.installed: tests/hooks/libraries.txt .venv/pyvenv.cfg
	rm -rf $(@D) && .venv/bin/python -m pip install --quiet --target $(@D) --requirement $<
	@touch $@

node_modules/.installed: package-lock.json
	npm ci --ignore-scripts --loglevel error
	@touch $@

%/node_modules/.installed: %/package-lock.json
	cd $* && npm ci --ignore-scripts --loglevel error
	@mkdir -p $(@D) && touch $@

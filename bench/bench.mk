# `make bench BENCHMARKS=startup` runs one. They need Linux, and an idle machine.
BENCHMARKS ?= clients startup waiting explore scale large vendors survey
NODE_22 := .tools/node-22

bench: $(call installed,bench/peers/package.json bench/peers/requirements.txt $(EXAMPLE_PACKAGES) $(VENDOR_PACKAGES)) target/bench-floor $(NODE_22)
	$(MAKE) build PROFILE=release
	cargo bench --locked -p sdk-parity-core --bench judge --quiet
	for each in $(BENCHMARKS); do .venv/bin/python bench/$$each.py || exit; done

target/bench-floor: bench/floor.rs
	mkdir -p target && rustc --edition 2024 -O $< -o $@

# The peers need it.
$(NODE_22):
	micromamba create --quiet --yes --prefix $(CURDIR)/$@ --channel conda-forge nodejs=22

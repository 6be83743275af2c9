dist: $(call installed,package.json tests/requirements.txt)
	rm -rf dist && mkdir dist
	cargo build --locked --release -p sdk-parity-cli
	cp target/release/parity dist/
	.venv/bin/maturin build --locked --release --out dist
	packaging/pack-npm

# Every way to install. Those that build from source are too slow for every change, so a release waits for them.
installs: dist
	.venv/bin/python -m pytest -q -o addopts=--import-mode=importlib packaging

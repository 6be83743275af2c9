dist: $(call installed,package.json tests/requirements.txt)
	rm -rf dist && mkdir dist
	cargo build --locked --release -p sdk-parity-cli
	cp target/release/parity dist/
	.venv/bin/maturin build --locked --release --out dist
	npm pack --pack-destination dist --loglevel error

# The ways to install that build from source: too slow for every change, so a release waits for them.
installs: $(call installed,tests/requirements.txt)
	.venv/bin/python -m pytest -q -o addopts=--import-mode=importlib packaging

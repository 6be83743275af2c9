dist: $(call installed,package.json tests/requirements.txt)
	rm -rf dist && mkdir dist
	cargo build --locked --release -p sdk-parity-cli
	cp target/release/parity dist/
	.venv/bin/maturin build --release --out dist
	npm pack --pack-destination dist --loglevel error

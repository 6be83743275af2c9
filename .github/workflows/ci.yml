name: ci

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # `make corpus` needs outside data, which a checkout lacks.
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup update stable
      - run: make lint test parity

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup update stable --no-self-update
      - run: cargo test --locked -p sdk-parity-core -p sdk-parity-mock -p sdk-parity-runner
      - name: Build the packages
        run: |
          mkdir dist && npm ci --ignore-scripts && packaging/pack-npm
          pip wheel --no-deps --wheel-dir dist .
      - name: A first run in an empty folder, with a virtual environment
        run: |
          mkdir "$RUNNER_TEMP/first run" && cd "$RUNNER_TEMP/first run"
          python -m venv .venv
          # shellcheck source=/dev/null
          source .venv/*/activate
          pip install "$GITHUB_WORKSPACE"/dist/*.whl
          npm init --yes && npm install "$GITHUB_WORKSPACE"/dist/*.tgz
          parity init && parity run && npx parity run
          parity survey npm:meilisearch pypi:meilisearch --save gate || [ $? = 1 ]
          cd gate && parity run

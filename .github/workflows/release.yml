name: release

on:
  push:
    tags: ["v*"]
  # Builds and tries every package, and publishes none.
  workflow_dispatch:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          # An install from git cannot clone a shallow checkout.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup update stable
      - run: make parity test installs

  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { addon: linux-x64, runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { addon: linux-arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { addon: linux-x64-musl, runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { addon: linux-arm64-musl, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { addon: darwin-x64, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { addon: darwin-arm64, runner: macos-15, target: aarch64-apple-darwin }
          - { addon: win32-x64, runner: windows-2025, target: x86_64-pc-windows-msvc }
          - { addon: win32-arm64, runner: windows-11-arm, target: aarch64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      ADDON: ${{ matrix.addon }}
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup update stable --no-self-update && rustup target add "$TARGET"
      - run: packaging/build-native "$TARGET" "$ADDON"
      - uses: actions/upload-artifact@v4
        with:
          name: native-${{ matrix.addon }}
          path: dist/

  packages:
    needs: native
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/download-artifact@v5
        with:
          pattern: native-*
          merge-multiple: true
          path: dist
      - name: One tarball with every addon, and the sdist
        env:
          PARITY_PREBUILT: "1"
        run: |
          mkdir -p bindings/node/native && mv dist/*.node bindings/node/native/
          npm ci --ignore-scripts && packaging/pack-npm
          rustup update stable && pipx run maturin sdist --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist/

  first-run:
    needs: packages
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/download-artifact@v5
        with:
          name: packages
          path: dist
      - run: |
          pip install --no-index --only-binary :all: --find-links dist sdk-parity
          npm init --yes && npm install ./dist/*.tgz
          parity init && parity run && npx parity run
      - name: The same on musl
        if: runner.os == 'Linux'
        run: |
          docker run --rm --volume "$PWD/dist:/dist:ro" --workdir /try node:22-alpine sh -ec '
            apk add --quiet python3 && python3 -m venv env && . env/bin/activate
            pip install --no-index --only-binary :all: --find-links /dist sdk-parity
            npm init --yes && npm install /dist/*.tgz
            parity init && parity run && npx parity run'

  publish:
    needs: [gate, first-run]
    runs-on: ubuntu-latest
    environment: release
    concurrency: release
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v5
      # Trusted publishing needs npm 11.5.1, which Node 24 has.
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/download-artifact@v5
        with:
          name: packages
          path: dist
      - run: rustup update stable && pip install --requirement packaging/requirements.txt
      - name: Every dry run, and then for a tag every registry that lacks this version
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}
          GEM_HOST_API_KEY: ${{ secrets.GEM_HOST_API_KEY }}
          GH_TOKEN: ${{ github.token }}
        run: |
          if [ -n "$NPM_TOKEN" ]; then
            registry=$(npm config get registry)
            npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          fi
          python packaging/release.py ${{ github.ref_type == 'tag' && '--publish' || '' }}

# Copy this to .github/workflows/parity.yml. It assumes that package.json and
# requirements-dev.txt list sdk-parity and your SDKs.
name: parity

on:
  pull_request:
  push:
    branches: [main]
  # So that a release workflow can wait for it.
  workflow_call:

permissions:
  contents: read

jobs:
  parity:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: npm ci
      - run: pip install --requirement requirements-dev.txt
      - name: Judge the SDKs
        run: parity run --format github --output "markdown=$GITHUB_STEP_SUMMARY" --output report.html --output report.json
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: parity-report
          path: report.*

"""The fixtures that users copy from have no lint."""

import pytest
from support import ROOT, Report, run

PATTERNS = ["fixtures.json", "examples/*/fixtures.json", "examples/*/contracts.json"]
FILES = sorted(str(path.relative_to(ROOT)) for pattern in PATTERNS for path in ROOT.glob(pattern))


@pytest.mark.parametrize("file", FILES)
def test_it_has_no_finding(file):
    assert Report(run("parity", "lint", file, "--format", "json", cwd=ROOT))["findings"] == []

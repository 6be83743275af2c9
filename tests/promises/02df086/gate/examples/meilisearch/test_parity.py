"""The same gate under a test runner: cd examples/meilisearch && python -m pytest test_parity.py"""

from pathlib import Path

from half import half

test_parity = half.tests(Path(__file__).parents[2] / "fixtures.json")

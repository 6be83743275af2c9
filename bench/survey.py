"""Surveys six published pairs, each SDK against itself, and replays the findings on the bare SDKs.

Usage: survey.py [NAME…]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from measure import ROOT, table
from replay import holds

DATADOG = ROOT / "tests/corpus/vendors/datadog"
HALVES = ROOT / "tests/corpus/surveyed"
PAIRS = {
    "meilisearch": [["npm:meilisearch@0.62.0"], ["pypi:meilisearch@0.43.0"]],
    "ollama": [[f"npm:ollama@0.6.4={HALVES}/ollama.ts"], [f"pypi:ollama@0.6.5={HALVES}/ollama_half.py"]],
    "openai": [["npm:openai@7.79.0"], ["pypi:openai@3.76.1"]],
    "stripe": [["npm:stripe@23.4.0"], ["pypi:stripe@17.2.0"]],
    "algolia": [["npm:algoliasearch@5.67.0"], [f"pypi:algoliasearch@4.48.0={HALVES}/algolia.py"]],
    "datadog": [["--half", f"{DATADOG}/half.ts"], ["--half", f"{DATADOG}/half.py"]],
}
WITH_ITSELF = os.environ.get("BENCH_ITSELF", "1") == "1"


def survey(folder: Path, *arguments: str) -> tuple[dict[str, Any], float]:
    """With its types read anew."""
    cache = folder / "sdk-parity"
    for stale in [*cache.glob("surfaces/*"), *cache.glob("node-*")]:
        stale.unlink()
    environment = {**os.environ, "PARITY_CACHE_DIR": str(folder)}
    start = time.monotonic()
    command = ["parity", "survey", *arguments, "--format", "json"]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=False)
    assert done.stdout or "none=none" in arguments, done.stderr
    return json.loads(done.stdout or "{}"), time.monotonic() - start


def row(name: str, folder: Path) -> list[object]:
    one, other = PAIRS[name]
    # This only installs, since no such method is there.
    survey(folder, *one, *other, "--pair", "none=none")
    report, seconds = survey(folder, *one, *other)
    paired = [own["status"] for own in report["methods"] if all(own["calls"].values())]
    compared = len(paired) - paired.count("not_compared")
    replayed = [holds(name, report, cause, folder) for cause in report["divergences"]]
    copies = [survey(folder, *own, *own)[0]["summary"] for own in (one, other) if WITH_ITSELF]
    return [
        name,
        f"{compared} of {len(paired)} ({compared / len(paired):.0%})",
        f"{sum(replayed)} of {len(replayed)}",
        sum(own["differs"] + own["missing"] for own in copies) if copies else "not run",
        f"{seconds:.0f}",
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "node_modules").symlink_to(ROOT / "node_modules")
        heads = [
            "SDK",
            "paired methods compared",
            "causes that hold on replay",
            "findings against itself",
            "wall s",
        ]
        table("survey", heads, (row(each, folder) for each in sys.argv[1:] or PAIRS))


if __name__ == "__main__":
    main()

"""Probes each example's halves against copies of themselves. Any divergence is a false alarm.

Usage: python bench/false_alarms.py [INPUTS_FOR_EACH_HALF] [EXAMPLE...]
"""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ["meilisearch", "stripe", "algolia", "ollama", "openai"]


def probe(example: str, half: str, *arguments: str) -> tuple[int, int]:
    folder = ROOT / "examples" / example
    fixtures = ROOT / "fixtures.json" if example == "meilisearch" else folder / "fixtures.json"
    command = ["parity", "probe", fixtures, "--half", half, "--half", half, "--format", "json", *arguments]
    report = json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=False).stdout)
    alarms = report["divergences"] + report["spellings"]
    for alarm in alarms:
        print(json.dumps(alarm), file=sys.stderr)
    return report["inputs_tried"], len(alarms) + report["search"]["in_seeds"]


def main(inputs: str = "10000", *examples: str) -> int:
    total = 0
    for example in examples or EXAMPLES:
        for half in ["half.ts", "half.py"]:
            tried, alarms = probe(example, half, "--budget", inputs)
            print(f"{example} {half}: {alarms} false alarms in {tried} inputs", flush=True)
            total += alarms
    return int(total > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

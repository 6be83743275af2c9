"""Algolia's suite by name in both languages, beside scripts that make its calls against a bare responder."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import FLOOR, ROOT, best_in_turns, table

VENDORS = ROOT / "tests/corpus/vendors"


def main() -> None:
    convert = [sys.executable, VENDORS / "convert.py", "algolia", ROOT.parent / "shared/corpus/algolia-cts"]
    suite = json.loads(subprocess.run(convert, stdout=subprocess.PIPE, check=True).stdout)
    suite["config"]["base_url"] = "http://algolia.test"
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen([FLOOR, "keep-alive"], stdout=subprocess.PIPE, text=True) as floor,
    ):
        assert floor.stdout
        file, url = Path(folder, "suite.json"), floor.stdout.readline().strip()
        file.write_text(json.dumps(suite))
        # Some cases fail, since no installed package has their methods. Exit 2 would time nothing.
        ours = "parity run $0 --half half.ts --half half.py > /dev/null; [ $? = 1 ]"
        bare = "node --import tsx bare.ts $0 $1 & python bare.py $0 $1 && wait $!"
        try:
            costs = best_in_turns([["sh", "-c", own, file, url] for own in (ours, bare)], VENDORS / "algolia")
        finally:
            floor.kill()
    figures = [f"{cost.cpu:.1f} / {cost.wall:.1f}" for cost in costs]
    ratios = f"{costs[0].cpu / costs[1].cpu:.2f} / {costs[0].wall / costs[1].wall:.2f}"
    table("Algolia's suite", ["CPU / wall s", "the scripts'", "ratio"], [[*figures, ratios]])


if __name__ == "__main__":
    main()

"""How much real time a virtual back-off takes, and whether seeded examples repeat themselves.

Usage: python bench/virtual_time.py back-off | repeat [RUNS] [EXAMPLE...]
It needs what `make corpus` installs, and `.venv/bin` on PATH.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CONFIGS = {
    "lease": "examples/lease/parity.toml",
    **{f"{name}-contracts": f"examples/{name}/contracts.toml" for name in ("stripe", "openai")},
    **{name: f"examples/{name}/parity.toml" for name in ("stripe", "openai", "ollama", "algolia")},
    "meilisearch": "parity.toml",
}
ROUNDS = 20


def run(config: str, *arguments: str) -> tuple[bytes, float]:
    began = time.perf_counter()
    command = ["parity", "run", "--config", config, "--format=json", *arguments]
    return subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE).stdout, time.perf_counter() - began


def back_off() -> bool:
    """The time of further runs in one process, so that starting it and importing the SDK are left out."""
    holds = True
    for name in ("stripe", "openai"):
        for half in ("typescript", "python", "python-async"):
            only = [CONFIGS[f"{name}-contracts"], "--only=back_off", f"--half={half}"]
            (_, once), (report, often) = (run(*only, f"--repeat={runs}") for runs in (1, 1 + ROUNDS))
            holds &= json.loads(report)["ok"]
            print(f"{name:8}{half:14}{(often - once) / ROUNDS * 1000:6.0f} ms", flush=True)
    return holds


def repeat(runs: str = "200", *names: str) -> bool:
    """A report that is the same after many runs as after one has no `unstable` in it, and no other change."""
    holds = True
    for name in names or CONFIGS:
        config = ROOT / CONFIGS[name]
        source = config.with_name("contracts.json" if config.stem == "contracts" else "fixtures.json")
        with tempfile.TemporaryDirectory() as folder:
            fixtures = Path(folder, "fixtures.json")
            text = source.read_text(encoding="utf-8")
            setting = "" if '"clock"' in text else '"clock": "2030-01-01T00:00:00Z", "seed": 1,'
            fixtures.write_text(text.replace("{", "{" + setting, 1), encoding="utf-8")
            (once, _), (often, seconds) = (
                run(str(config), str(fixtures), f"--repeat={n}") for n in (1, runs)
            )
        report = json.loads(often)
        holds &= report["ok"] and once == often
        print(f"{name:18}{report['summary']} identical: {once == often} ({seconds:.0f} s)", flush=True)
        for row in report["results"]:
            if row["status"] == "fail":
                print(f"  {row['operation']} [{row['half']}]: {row['mismatches'][-1]}", flush=True)
    return holds


if __name__ == "__main__":
    measure = {"back-off": back_off, "repeat": repeat}.get("".join(sys.argv[1:2]))
    sys.exit(not measure(*sys.argv[2:]) if measure else __doc__)

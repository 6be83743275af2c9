"""`parity mutate` on real halves, and on this repository's own gate."""

from support import ROOT, Report, run

HALVES = {
    "half.mjs": """
        import { defineHalf } from "sdk-parity";
        let runs = 0;
        export default defineHalf({
          client: (config) => config.base_url,
          handlers: {
            tight: async (url, input) => (await fetch(`${url}/items/${input.id}`)).json(),
            noisy: (_url, input) => [input.shown, crypto.randomUUID()],
            stateful: () => runs++,
            hangs: (_url, input) => (input.wait ? new Promise(() => {}) : null),
          },
        });
    """,
    "half.py": """
        import itertools, json, time, uuid
        from urllib.request import urlopen
        from sdk_parity import Half
        runs = itertools.count()
        half = Half(
            client=lambda config: config["base_url"],
            handlers={
                "tight": lambda url, input: json.load(urlopen(f"{url}/items/{input['id']}")),
                "noisy": lambda url, input: [input["shown"], str(uuid.uuid4())],
                "stateful": lambda url, input: next(runs),
                "hangs": lambda url, input: time.sleep(600) if input["wait"] else None,
            },
        )
    """,
}
ANY = {"$$any": True}
OPERATIONS = [
    {
        "name": "tight",
        "input": {"id": "a1"},
        "response": {"name": "Lamp", "tags": ["x"]},
        "expect": {"wire": {"method": "GET", "path": "/items/a1"}, "result_from": "response"},
    },
    {"name": "noisy", "input": {"shown": 1, "lost": 1}, "expect": {"result": [ANY, ANY]}},
    {"name": "stateful", "input": {"lost": 1}, "expect": {"result": 0}},
    {"name": "hangs", "input": {"wait": False}, "expect": {}},
]


def mutate(project, operations, *arguments):
    halves = [word for name, text in HALVES.items() for word in ("--half", project.write(name, text))]
    return project.report("mutate", project.fixtures(*operations), *halves, *arguments)


def test_noise_and_state_kill_nothing_and_a_hang_is_counted_apart(project):
    report = mutate(project, OPERATIONS, "--kind", "input,response")
    for half in ["typescript", "python"]:
        found = {
            key: [
                (each["operation"], each["kind"], each["path"])
                for each in report[key]
                if each["half"] == half
            ]
            for key in ["survivors", "timed_out"]
        }
        assert found == {
            "survivors": [("noisy", "input", "/input/lost"), ("stateful", "input", "/input/lost")],
            "timed_out": [("hangs", "input", "/input/wait")],
        }
    counts = [report["summary"][key] for key in ["total", "killed", "survived", "timed_out", "score"]]
    assert (counts, report["ok"]) == ([14, 8, 4, 2, 66.6], False)


def test_each_step_of_a_scenario_is_mutated(project):
    first = {key: value for key, value in OPERATIONS[0].items() if key != "name"}
    second = {**first, "input": {"id": "a1", "lost": 1}, "response": {"name": "Lamp"}}
    second["expect"] = {**first["expect"], "result": {"name": {"$$type": "string"}}}
    del second["expect"]["result_from"]
    scenario = {"name": "twice", "handler": "tight", "steps": [first, second]}
    report = mutate(project, [scenario, *OPERATIONS], "--only", "twice")
    assert [(each["kind"], each["path"]) for each in report["survivors"]] == 2 * [
        ("observation", "/steps/1/result/name"),
        ("input", "/steps/1/input/lost"),
    ]


def test_a_red_baseline_is_not_mutated(project):
    report = mutate(project, [{**OPERATIONS[0], "input": {"id": "b"}}, *OPERATIONS[1:]], "--min-score", "0")
    assert (report["ok"], report["summary"]["total"]) == (False, 0)
    assert {row["operation"] for row in report["baseline_failures"]} == {"tight"}


def test_the_root_gate_has_no_unexplained_survivor():
    report = Report(run("parity", "mutate", "--format", "json", cwd=ROOT, timeout=900))
    assert (report["survivors"], report["stale"], report["ok"]) == ([], [], True)
    assert report["summary"]["killed"] > 4000
    assert report["summary"]["skipped"] == 0

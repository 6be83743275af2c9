"""`parity probe --openapi` stays within the description, and tries what it names."""

DESCRIPTION = """
    openapi: 3.1.0
    paths:
      /items:
        get:
          parameters:
            - { name: limit, in: query, schema: { type: integer, minimum: 1, maximum: 50 } }
            - { name: sort, in: query, schema: { enum: [name, price] } }
"""
HALF = """
    from urllib.parse import urlencode
    from urllib.request import urlopen
    from sdk_parity import Half

    def list_items(url, input):
        params = dict(input.get("params") or {})
        if DRIFTS and params.get("limit") == 0:
            del params["limit"]
        if DRIFTS and params.get("sort") == "price":
            params["sort"] = "cost"
        urlopen(f"{url}/items?{urlencode(params)}").read()

    half = Half(client=lambda config: config["base_url"], handlers={"list_items": list_items})
"""


def test_a_forbidden_value_is_not_tried_and_a_described_one_is(project):
    project.fixtures({"name": "list_items", "input": {"params": {"limit": 5}}})
    project.write("api.yaml", DESCRIPTION)
    for name, drifts in [("a", "False"), ("b", "True")]:
        project.write(f"{name}.py", HALF.replace("DRIFTS", drifts))

    def paths(*more):
        report = project.report("probe", "--half", "a=a.py", "--half", "b=b.py", "--budget", "200", *more)
        return {each["path"] for each in report["divergences"]}

    assert paths() == {"/requests/0/query/limit"}
    assert paths("--openapi", "api.yaml") == {"/requests/0/query/sort"}

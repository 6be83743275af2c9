from sdk_parity import Half, verify
from sdk_parity.fixtures import Fixtures

fixtures: Fixtures = {
    "version": 2,
    "operations": [{"name": "double", "input": 21, "expect": {"result": 42}}],
}
half = Half(client=lambda config: None, handlers={"double": lambda _, input: input * 2})

report = verify(fixtures, half)
print(*report.operations[0].checks)  # /requests /result

from half import half

test_parity = half.tests("fixtures.json")

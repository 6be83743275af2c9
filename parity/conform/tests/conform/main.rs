//! The parts of the driver that need no process. `tests/conform` runs the rest through the command.

mod canonical;
mod load_errors;
mod wire;

fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases: 200, rng_seed, failure_persistence: None, ..Default::default() }
}

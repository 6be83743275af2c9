//! Compares halves with each other, where the judge compares one with a fixture.

pub mod accepted;
pub mod contrast;
pub mod diff;
pub mod ending;
pub mod finding;
pub mod halves;
pub mod harm;
pub mod identity;
pub mod listing;
pub mod outline;
pub mod pace;
pub mod sampling;
mod signature;
pub mod spelling;
pub mod values;
pub mod variation;
pub mod verified;
pub mod view;

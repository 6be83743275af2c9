//! Compares halves with each other, where the judge compares one with a fixture. It starts no process:
//! the caller runs the operations, through [`halves::Halves`].

pub mod accepted;
pub mod bounds;
pub mod compare;
mod contrast;
pub mod diff;
pub mod edit;
mod ending;
pub mod finding;
pub mod halves;
pub mod layout;
mod pace;
pub mod probe;
pub mod record;
mod spelling;
mod survey;
mod view;
mod written;

//! The schemas of a description: reading them, and validating patterns with them.

mod example;
mod sample;
mod shape;
mod translate;
mod validate;

pub use shape::Shape;
pub use translate::{Direction, Translator};
pub use validate::{Validators, Violation, ViolationKind};

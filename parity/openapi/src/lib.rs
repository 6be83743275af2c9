//! Holds fixtures and observed requests to an OpenAPI 3.0 or 3.1 description. It reads one file, and
//! follows no reference out of it.

mod bounds;
mod coverage;
mod description;
mod draft;
mod drift;
mod load;
mod reach;
mod replies;
mod route;
mod schema;
mod sent;
mod uncovered;

pub use bounds::bound_inputs;
pub use coverage::{Coverage, Observed, Options, Summary, coverage};
pub use description::Description;
pub use draft::{drafts, new_file};
pub use replies::Replies;

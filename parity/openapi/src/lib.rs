//! Holds fixtures and observed requests to an OpenAPI or Swagger description. It follows references to
//! local files, and never to the network.

mod bounds;
mod bundle;
mod coverage;
mod description;
mod draft;
mod drift;
mod load;
mod reach;
mod references;
mod replies;
mod route;
mod schema;
mod sent;
mod servers;
mod swagger;
mod uncovered;

pub use bounds::bound_inputs;
pub use coverage::{Coverage, Observed, Options, Summary, coverage};
pub use description::Description;
pub use draft::{drafts, new_file};
pub use replies::Replies;

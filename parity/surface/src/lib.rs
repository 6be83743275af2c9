//! The model of an SDK's methods, and calling one by its name. A binding describes and invokes; names are
//! resolved and arguments are bound here, once for all languages.

pub mod bind;
mod binding;
mod call;
mod caller;
pub mod constructors;
mod listing;
pub mod requests;
mod schema;
pub mod types;

pub use caller::{Caller, Instruction};
pub use listing::{Method, Surface};
pub use schema::Parameter;

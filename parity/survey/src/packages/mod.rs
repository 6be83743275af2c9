//! Makes a half from a published package: installs it, finds its client, and writes the half's file.

mod client;
mod half_file;
mod install;
mod module;
mod runtime;
mod spec;

pub use client::{Client, clients};
pub use half_file::Package;
pub use spec::{Language, Spec};

mod diff;
mod endings;
mod fake;
mod identity;
mod listing;
mod requests;
mod spans;
mod values;

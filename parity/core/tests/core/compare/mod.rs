mod diff;
mod fake;
mod spans;
mod values;

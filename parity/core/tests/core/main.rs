//! The core's tests, as one binary so that they link once.

mod behaviour;
mod bodies;
mod capabilities;
mod compare;
mod driving;
mod editing;
mod graphql;
mod known;
mod load_errors;
mod manual;
mod masking;
mod matchers;
mod properties;
mod rows;
mod saved_files;
mod script;
mod signing;
mod support;
mod times;
mod verdict_cases;
mod wires;
mod wording;
mod xml;

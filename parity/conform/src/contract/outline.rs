//! Finds where a value was written, when several parts of the file are laid over each other.

use sdk_parity_core::fixture::reader::Problem;
use sdk_parity_core::json::outline;
use sdk_parity_core::source::{LoadError, Source};

/// The offsets of objects that make up one value, the uppermost first. Never empty.
#[derive(Clone)]
pub(super) struct Layers<'a> {
    source: &'a Source,
    offsets: Vec<usize>,
}

impl<'a> Layers<'a> {
    pub fn at(source: &'a Source, offset: usize) -> Layers<'a> {
        Layers { source, offsets: vec![offset] }
    }

    /// The layers that have this child. If none has, their own place stands in for it.
    pub fn child(&self, steps: &[&str]) -> Layers<'a> {
        let descend = |offset: &usize| outline::descend(&self.source.text, *offset, steps);
        let whole = self.offsets.iter().filter_map(descend).filter(|(_, taken)| *taken == steps.len());
        let offsets: Vec<usize> = whole.map(|(child, _)| child.start).collect();
        if offsets.is_empty() { self.clone() } else { Layers { offsets, ..*self } }
    }

    pub fn over(mut self, under: &Layers) -> Layers<'a> {
        self.offsets.extend(&under.offsets);
        self
    }

    pub fn offset(&self) -> usize {
        self.offsets[0]
    }

    /// Places a problem in the uppermost of the layers in which its steps go deepest.
    pub fn locate(&self, problem: Problem) -> LoadError {
        let depth = |offset: &&usize| {
            outline::descend(&self.source.text, **offset, &problem.steps).map_or(0, |(_, taken)| taken)
        };
        let offset = self.offsets.iter().rev().max_by_key(depth).copied().unwrap_or_default();
        problem.located(self.source, offset)
    }
}

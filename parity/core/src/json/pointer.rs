//! JSON Pointers (RFC 6901).

use super::Json;

pub fn push(pointer: &mut String, step: &str) {
    pointer.push('/');
    if step.contains(['~', '/']) {
        pointer.push_str(&step.replace('~', "~0").replace('/', "~1"));
    } else {
        pointer.push_str(step);
    }
}

pub fn join(pointer: &str, step: &str) -> String {
    let mut joined = pointer.to_owned();
    push(&mut joined, step);
    joined
}

pub fn steps(pointer: &str) -> Vec<String> {
    pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~")).collect()
}

/// Whether `inner` is `outer` or lies in its subtree.
pub fn covers(outer: &str, inner: &str) -> bool {
    inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl Json {
    pub fn at(&self, pointer: &str) -> Option<&Json> {
        steps(pointer).iter().try_fold(self, |value, step| match value {
            Json::Object(entries) => entries.get(step),
            Json::Array(items) => items.get(step.parse::<usize>().ok()?),
            _ => None,
        })
    }

    pub fn at_mut(&mut self, pointer: &str) -> Option<&mut Json> {
        steps(pointer).iter().try_fold(self, |value, step| match value {
            Json::Object(entries) => entries.get_mut(step),
            Json::Array(items) => items.get_mut(step.parse::<usize>().ok()?),
            _ => None,
        })
    }
}

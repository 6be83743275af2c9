//! All the methods that a client offers.

use crate::binding::{Binding, Reply};
use crate::requests::{Entering, MemberKind, Members, Request};
use crate::types::{Definitions, Field, Signature, Type};
use indexmap::IndexSet;
use sdk_parity_core::fixture::path_steps;
use sdk_parity_core::half::command::Event;
use sdk_parity_core::json::Json;
use sdk_parity_core::text::{fold, is_same_name, snake_case};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashSet, VecDeque};

const DEEPEST: usize = 7;
const MOST_OBJECTS: usize = 5000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Surface {
    pub methods: Vec<Method>,
    /// Of every type that a parameter names, at any depth.
    pub definitions: Definitions,
    /// The members that could not be read, each with why.
    pub unread: Vec<(String, String)>,
    /// Of a package: its members that hold data, as one for a key does.
    pub variables: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Method {
    /// As a fixture's `call` names it.
    pub call: String,
    /// The parameters of the calls on its path, such as `uid` in `index(uid).search`.
    pub on_the_way: Vec<Field>,
    /// The steps of its path that the SDK's users write as `name[key]`, by their index.
    pub subscripts: Vec<usize>,
    pub signatures: Vec<Signature>,
}

/// An object whose members are still to be listed.
struct Reached {
    members: Members,
    /// With a last dot.
    path: String,
    on_the_way: Vec<Field>,
    subscripts: Vec<usize>,
    /// The classes from the client to here.
    classes: Vec<String>,
}

/// A call that leads to more methods.
struct Accessor {
    overload: usize,
    signature: Signature,
    is_subscript: bool,
}

impl Surface {
    /// The one method that an operation id of an API description names: by its whole path, by its last
    /// step, or by its words in any order, as `createCustomer` names `customers.create`.
    pub fn method_for_id(&self, id: &str) -> Option<&Method> {
        let words = |text: &str| {
            let snake = snake_case(text);
            let words =
                snake.split(|c: char| !c.is_alphanumeric()).map(|word| word.trim_end_matches('s').to_owned());
            words.filter(|word| !word.is_empty()).collect::<BTreeSet<_>>()
        };
        let only = |fits: &dyn Fn(&str) -> bool| {
            let mut all = self.methods.iter().filter(|own| fits(&own.call));
            all.next().filter(|_| all.next().is_none())
        };
        (self.method(id))
            .or_else(|| only(&|call| call.rsplit('.').next().is_some_and(|last| is_same_name(last, id))))
            .or_else(|| only(&|call| words(call) == words(id)))
    }

    /// The method that a `call` stands for, if that is one alone.
    pub fn method(&self, call: &str) -> Option<&Method> {
        let steps = path_steps(call)?;
        let is_it = |own: &&Method| {
            let own = path_steps(&own.call).unwrap_or_default();
            own.len() == steps.len()
                && own.iter().zip(&steps).all(|(one, other)| is_same_name(&one.name, &other.name))
        };
        let mut alike = self.methods.iter().filter(is_it);
        self.methods
            .iter()
            .find(|own| own.call == call)
            .or_else(|| alike.next().filter(|_| alike.next().is_none()))
    }
}

/// Gives the [`Surface`] as a result.
pub(crate) async fn list(binding: &Binding) -> Reply<Event> {
    let members = binding.client().await?;
    let client = Reached {
        classes: vec![members.class.clone()],
        members,
        path: String::new(),
        on_the_way: Vec::new(),
        subscripts: Vec::new(),
    };
    let mut walk = Walk {
        binding,
        surface: Surface::default(),
        pending: VecDeque::from([client]),
        seen: HashSet::new(),
        objects: 0,
    };
    while let Some(reached) = walk.pending.pop_front() {
        walk.list_members(&reached).await?;
    }
    with_definitions(binding, walk.surface, usize::MAX).await
}

/// Adds the types that its parameters name, down to this depth, and gives it as a result.
pub(crate) async fn with_definitions(binding: &Binding, mut surface: Surface, depth: usize) -> Reply<Event> {
    let parameters = surface
        .methods
        .iter()
        .flat_map(|own| own.signatures.iter().flat_map(|own| &own.parameters).chain(&own.on_the_way));
    let mut needed = undefined(parameters.map(|own| &own.r#type), &surface.definitions);
    for _ in 0..depth {
        if needed.is_empty() {
            break;
        }
        let known = surface.definitions.len();
        binding.define(needed, &mut surface.definitions).await?;
        let inner = surface.definitions[known..].values().flat_map(|own| {
            own.fields.iter().map(|field| &field.r#type).chain(&own.extra).chain([&own.inner])
        });
        needed = undefined(inner, &surface.definitions);
    }
    // As text, so that nothing in it is taken for a marked value.
    Ok(Event::Returned(Json::String(serde_json::to_string(&surface).unwrap_or_default())))
}

fn undefined<'a>(types: impl Iterator<Item = &'a Type>, known: &Definitions) -> Vec<String> {
    let mut ids = IndexSet::new();
    types.for_each(|own| own.each_id(&mut |id| _ = ids.insert(id)));
    ids.into_iter().filter(|id| !known.contains_key(*id)).map(str::to_owned).collect()
}

impl Accessor {
    fn among(signatures: &[Signature], is_subscript: bool) -> impl Iterator<Item = Accessor> {
        let leading = signatures.iter().enumerate().filter(|(_, own)| own.returns_resource.is_some());
        leading.map(move |(overload, own)| Accessor { overload, signature: own.clone(), is_subscript })
    }
}

struct Walk<'a> {
    binding: &'a Binding,
    surface: Surface,
    pending: VecDeque<Reached>,
    /// Each class that was reached, with the name and the depth of its member. For a method's result
    /// those are empty, so that one method stands for all that return the class.
    seen: HashSet<(String, String, usize)>,
    objects: usize,
}

impl Walk<'_> {
    async fn list_members(&mut self, at: &Reached) -> Reply<()> {
        let mut accessors = Vec::new();
        for (name, kind) in at.members.members.iter().filter(|(name, _)| !is_mirror(name)) {
            let path = format!("{}{name}", at.path);
            match kind {
                MemberKind::Object => {
                    if self.enter(at, name, Entering::Get, None).await? {
                        let signatures = self.binding.signatures(&at.members, name).await;
                        let signatures = self.unless_unreadable(&path, signatures)?.unwrap_or_default();
                        accessors.extend(Accessor::among(&signatures, true).map(|own| (name, own)));
                    }
                }
                MemberKind::Method => {
                    let signatures = self.binding.signatures(&at.members, name).await;
                    let Some(signatures) =
                        self.unless_unreadable(&path, signatures)?.filter(|own| !own.is_empty())
                    else {
                        continue;
                    };
                    if at.members.is_mapping && signatures[0].parameters.iter().all(|own| !own.required) {
                        self.binding
                            .build(Request::Build { positional: Vec::new(), keywords: Default::default() })
                            .await?;
                        self.enter(at, name, Entering::Call, None).await?;
                        continue;
                    }
                    accessors.extend(Accessor::among(&signatures, false).map(|own| (name, own)));
                    self.surface.methods.push(Method {
                        call: path,
                        on_the_way: at.on_the_way.clone(),
                        subscripts: at.subscripts.clone(),
                        signatures,
                    });
                }
                MemberKind::Other => {}
            }
        }
        // `index(uid)` makes its object at once, where `getIndex(uid)` would send a request for it.
        accessors.sort_by_key(|(name, own)| (own.signature.is_async, !own.is_subscript, name.len()));
        for (name, own) in accessors {
            let class = own.signature.returns_resource.clone().unwrap_or_default();
            if self.seen.insert((class, String::new(), 0)) {
                self.enter(at, name, Entering::Type, Some(&own)).await?;
            }
        }
        Ok(())
    }

    /// Gives whether what it has come to is indexed.
    async fn enter(
        &mut self,
        at: &Reached,
        name: &str,
        how: Entering,
        accessor: Option<&Accessor>,
    ) -> Reply<bool> {
        let parameters = accessor.iter().flat_map(|own| &own.signature.parameters);
        let takes = Vec::from_iter(parameters.filter(|own| own.required && own.is_single()).cloned());
        let names = Vec::from_iter(takes.iter().map(|own| own.name.as_str())).join(", ");
        let path = format!("{}{name}{}", at.path, accessor.map_or(String::new(), |_| format!("({names})")));
        let depth = at.classes.len();
        if depth > DEEPEST || self.objects >= MOST_OBJECTS {
            self.surface.unread.push((path, "it lies too deep, or there are too many objects".to_owned()));
            return Ok(false);
        }
        let overload = accessor.map_or(0, |own| own.overload);
        let entered = self.binding.enter(&at.members, name, how, overload).await;
        let Some(members) = self.unless_unreadable(&path, entered)? else { return Ok(false) };
        let is_indexed = members.is_indexed;
        // A way back to the client, or a longer way to what is listed already.
        let key = |depth| (members.class.clone(), name.to_owned(), depth);
        let is_listed =
            at.classes.contains(&members.class) || (1..depth).any(|own| self.seen.contains(&key(own)));
        if members.class.is_empty() || !is_listed {
            self.seen.insert(key(depth));
            self.objects += 1;
            let classes = [&at.classes[..], std::slice::from_ref(&members.class)].concat();
            let subscript = accessor.is_some_and(|own| own.is_subscript).then_some(depth - 1);
            self.pending.push_back(Reached {
                members,
                path: path + ".",
                on_the_way: [&at.on_the_way[..], &takes].concat(),
                subscripts: at.subscripts.iter().copied().chain(subscript).collect(),
                classes,
            });
        }
        Ok(is_indexed)
    }

    /// One member that throws does not hide the others.
    fn unless_unreadable<T>(&mut self, path: &str, reply: Reply<T>) -> Reply<Option<T>> {
        match reply {
            Err(Event::Threw(exception)) => {
                self.surface.unread.push((path.to_owned(), exception.summary()));
                Ok(None)
            }
            other => other.map(Some),
        }
    }
}

/// Such as `with_raw_response`, which has every method once more. Its methods can still be called.
fn is_mirror(name: &str) -> bool {
    let name = fold(name);
    name.starts_with("with") && name.ends_with("response")
}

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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Method {
    /// As a fixture's `call` names it.
    pub call: String,
    /// The parameters of the calls on its path, such as `uid` in `index(uid).search`.
    pub on_the_way: Vec<Field>,
    pub signatures: Vec<Signature>,
}

/// An object whose members are still to be listed.
struct Reached {
    members: Members,
    /// With a last dot.
    path: String,
    on_the_way: Vec<Field>,
    /// The classes from the client to here.
    classes: Vec<String>,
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
        let mut returning = Vec::new();
        for (name, kind) in at.members.members.iter().filter(|(name, _)| !is_mirror(name)) {
            let path = format!("{}{name}", at.path);
            match kind {
                MemberKind::Object => self.enter(at, name, Entering::Get, path, &[]).await?,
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
                        self.enter(at, name, Entering::Call, path, &[]).await?;
                        continue;
                    }
                    returning.extend(
                        signatures[0]
                            .returns_resource
                            .clone()
                            .map(|class| (name, class, signatures[0].clone())),
                    );
                    self.surface.methods.push(Method {
                        call: path,
                        on_the_way: at.on_the_way.clone(),
                        signatures,
                    });
                }
                MemberKind::Other => {}
            }
        }
        // `index(uid)` makes its object at once, where `getIndex(uid)` would send a request for it.
        returning.sort_by_key(|(name, _, signature)| (signature.is_async, name.len()));
        for (name, class, signature) in returning {
            if self.seen.insert((class, String::new(), 0)) {
                let required: Vec<_> =
                    signature.parameters.into_iter().filter(|own| own.required && own.is_single()).collect();
                let names: Vec<&str> = required.iter().map(|own| own.name.as_str()).collect();
                self.enter(
                    at,
                    name,
                    Entering::Type,
                    format!("{}{name}({})", at.path, names.join(", ")),
                    &required,
                )
                .await?;
            }
        }
        Ok(())
    }

    async fn enter(
        &mut self,
        at: &Reached,
        name: &str,
        how: Entering,
        path: String,
        takes: &[Field],
    ) -> Reply<()> {
        let depth = at.classes.len();
        if depth > DEEPEST || self.objects >= MOST_OBJECTS {
            self.surface.unread.push((path, "it lies too deep, or there are too many objects".to_owned()));
            return Ok(());
        }
        let entered = self.binding.enter(&at.members, name, how).await;
        let Some(members) = self.unless_unreadable(&path, entered)? else { return Ok(()) };
        // A way back to the client, or a longer way to what is listed already.
        let key = |depth| (members.class.clone(), name.to_owned(), depth);
        let is_listed =
            at.classes.contains(&members.class) || (1..depth).any(|own| self.seen.contains(&key(own)));
        if members.class.is_empty() || !is_listed {
            self.seen.insert(key(depth));
            self.objects += 1;
            let classes = [&at.classes[..], std::slice::from_ref(&members.class)].concat();
            self.pending.push_back(Reached {
                members,
                path: path + ".",
                on_the_way: [&at.on_the_way[..], takes].concat(),
                classes,
            });
        }
        Ok(())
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

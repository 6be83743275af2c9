//! The types of an SDK, as a binding describes them. Nothing here belongs to one language.

use sdk_parity_core::json::{Json, Map};
use serde::{Deserialize, Serialize};

/// In JSON, a kind with nothing in it is its name (`"string"`), and any other an object with that one key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    /// Also what has no annotation.
    #[default]
    Any,
    Null,
    Boolean,
    Integer,
    Number,
    String,
    Literal(Json),
    List(Box<Type>),
    Set(Box<Type>),
    Tuple(Vec<Type>),
    /// Users' data: string keys, and values of this type.
    Map(Box<Type>),
    /// Without the markers for "not given", such as `undefined`.
    Union(Vec<Type>),
    /// A value of the language's own, which is made from text or bytes.
    Native(Native),
    /// A [`Definition`], by its id. Ids are the binding's own, and the same in every process.
    Named(String),
    /// What no input can stand for, such as a function or an HTTP client, by its name.
    Opaque(String),
}

/// By id.
pub type Definitions = Map<Definition>;

impl Type {
    /// Calls `visit` with the id of each definition that this type names itself.
    pub fn each_id<'a>(&'a self, visit: &mut impl FnMut(&'a str)) {
        match self {
            Type::List(inner) | Type::Set(inner) | Type::Map(inner) => inner.each_id(visit),
            Type::Tuple(all) | Type::Union(all) => all.iter().for_each(|inner| inner.each_id(visit)),
            Type::Named(id) => visit(id),
            _ => {}
        }
    }
}

impl Field {
    /// Its own name, and then the wire's.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        [self.name.as_str()].into_iter().chain(self.wire_name.as_deref())
    }

    /// Whether it is a parameter that takes one argument.
    pub fn is_single(&self) -> bool {
        !matches!(self.passing, Passing::Rest | Passing::Keywords)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Native {
    pub kind: NativeKind,
    /// Tells the binding which of its classes is meant, such as `Buffer`.
    #[serde(default)]
    pub class: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NativeKind {
    Date,
    DateTime,
    Time,
    Uuid,
    Decimal,
    BigInteger,
    Url,
    Bytes,
    /// An object that holds a name and a content type too.
    File,
    /// Readable, with no name.
    Stream,
    /// The path of a file on disk.
    Path,
    /// What tells a call that it is cancelled.
    Signal,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Definition {
    pub name: String,
    pub form: Form,
    pub fields: Vec<Field>,
    /// The type of the keys that it takes besides, if it does.
    pub extra: Option<Type>,
    /// The field that holds those keys, if they do not stand beside the others.
    pub extra_field: Option<String>,
    /// Of an enum: each member's name and value.
    pub members: Map<Json>,
    /// Of a wrapper or an alias.
    pub inner: Type,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// A plain object or dict with these fields.
    #[default]
    Record,
    /// A class that is built from these fields.
    Model,
    /// A class whose members must be passed. Where plain values do, it is a union of literals.
    Enum,
    /// A class that is built around one value of `inner`, as generators write for `oneOf`.
    Wrapper,
    /// Only a name for `inner`, which may refer to itself.
    Alias,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Field {
    /// As the SDK's users write it.
    pub name: String,
    /// Where the SDK declares another name for the wire.
    pub wire_name: Option<String>,
    pub r#type: Type,
    pub required: bool,
    /// Of a parameter.
    pub passing: Passing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Passing {
    #[default]
    Positional,
    Keyword,
    /// By position or by keyword.
    Either,
    /// Any further positional arguments, each of `type`.
    Rest,
    /// Any further keywords, each of `type`.
    Keywords,
}

/// One way to call a method. An overloaded method has several.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Signature {
    pub parameters: Vec<Field>,
    /// What tells the class that it returns from others, if that is one of the SDK with methods of its own,
    /// and no model, page or stream.
    pub returns_resource: Option<String>,
    /// Whether it gives a promise or a coroutine.
    pub is_async: bool,
    pub is_deprecated: bool,
    /// Whether it needs `new`, which no `call` gives.
    pub is_constructor: bool,
}

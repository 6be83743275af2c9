//! A serializer that writes nothing, and refuses NaN and infinity. serde_json writes those as
//! `null`, which a fixture that expects null would pass.

use serde::ser::{self, Serialize, Serializer};
use std::cell::Cell;

/// Holds how many such numbers are known already, and are passed over.
#[derive(Clone, Copy)]
pub(crate) struct Finite<'a>(pub &'a Cell<usize>);

#[derive(Debug)]
pub(crate) struct Refusal(pub String);

type Checked<T = ()> = Result<T, Refusal>;

macro_rules! accept {
    ($($method:ident($($argument:ty),*);)*) => {
        $(fn $method(self, $(_: $argument),*) -> Checked<Self> { Ok(self) })*
    };
    ($($method:ident($($argument:ty),*))*) => {
        $(fn $method(self, $(_: $argument),*) -> Checked { Ok(()) })*
    };
}

macro_rules! descend {
    ($receiver:ty: $($method:ident($($argument:ty),*))*) => {
        $(fn $method<T: Serialize + ?Sized>(self: $receiver, $(_: $argument,)* value: &T) -> Checked {
            value.serialize(Finite(self.0))
        })*
    };
}

macro_rules! compound {
    ($($kind:ident { $($methods:tt)* })*) => {
        $(impl ser::$kind for Finite<'_> {
            type Ok = ();
            type Error = Refusal;
            descend!(&mut Self: $($methods)*);
            accept!(end());
        })*
    };
}

impl Serializer for Finite<'_> {
    type Ok = ();
    type Error = Refusal;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    fn serialize_f32(self, number: f32) -> Checked {
        self.serialize_f64(number.into())
    }

    fn serialize_f64(self, number: f64) -> Checked {
        if !number.is_finite() {
            self.0.set(self.0.get().checked_sub(1).ok_or_else(|| Refusal(number.to_string()))?);
        }
        Ok(())
    }

    accept! {
        serialize_bool(bool) serialize_char(char) serialize_str(&str) serialize_bytes(&[u8])
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
        serialize_none() serialize_unit() serialize_unit_struct(&str) serialize_unit_variant(&str, u32, &str)
    }

    accept! {
        serialize_seq(Option<usize>);
        serialize_map(Option<usize>);
        serialize_tuple(usize);
        serialize_struct(&str, usize);
        serialize_tuple_struct(&str, usize);
        serialize_tuple_variant(&str, u32, &str, usize);
        serialize_struct_variant(&str, u32, &str, usize);
    }

    descend!(Self: serialize_some() serialize_newtype_struct(&str) serialize_newtype_variant(&str, u32, &str));
}

compound! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(&str) }
    SerializeStructVariant { serialize_field(&str) }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

impl ser::Error for Refusal {
    fn custom<T: std::fmt::Display>(why: T) -> Self {
        Refusal(format!("a value that cannot be serialized ({why})"))
    }
}

//! A JSON object as a flat list of borrowed, still-escaped values. serde_json defines what is valid.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use smallvec::SmallVec;

use super::timestamp::{self, Stamp};
use super::{duration, leading_number, scan};
use crate::time::Micros;

/// The text of one valid JSON value, quotes included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Value<'a> {
    pub raw: &'a str,
    pub(super) escapes: Escapes,
}

/// Which escapes a value's text holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Escapes {
    None,
    Quotes,
    Others,
}

impl<'a> Value<'a> {
    fn new(raw: &'a RawValue) -> Self {
        let after_backslashes = raw.get().split('\\').skip(1);
        let escapes =
            after_backslashes.map(|after| if after.starts_with('"') { Escapes::Quotes } else { Escapes::Others });
        Self { raw: raw.get(), escapes: escapes.max().unwrap_or(Escapes::None) }
    }

    #[inline(always)]
    pub fn is_string(self) -> bool {
        self.raw.as_bytes().first() == Some(&b'"')
    }

    #[inline(always)]
    fn unquoted(self) -> &'a str {
        if self.is_string() { &self.raw[1..self.raw.len() - 1] } else { self.raw }
    }

    /// A string's content, or any other value as written.
    #[inline(always)]
    pub fn text(self) -> Cow<'a, str> {
        if self.escapes == Escapes::None { self.unquoted().into() } else { self.unescaped() }
    }

    #[cold]
    fn unescaped(self) -> Cow<'a, str> {
        // Only a lone surrogate, or a value that is not a string, fails here.
        serde_json::from_str::<String>(self.raw).map_or(self.unquoted().into(), Cow::from)
    }

    /// Like [`Self::text`], but `\"` may be left as it is. That is the only escape in most requests' text, and leaving
    /// it spares a copy. Any other is undone in `scratch`.
    #[inline(always)]
    pub fn text_but_for_quotes(self, scratch: &'a mut String) -> &'a str {
        if self.escapes <= Escapes::Quotes {
            return self.unquoted();
        }
        *scratch = self.unescaped().into_owned();
        scratch
    }

    #[inline(always)]
    pub fn number(self) -> Option<u64> {
        leading_number(self.unquoted()).filter(|(_, rest)| rest.is_empty()).map(|(number, _)| number)
    }

    #[inline(always)]
    pub fn duration(self) -> Option<Micros> {
        if self.is_string() { duration::parse(&self.text()) } else { duration::parse_seconds(self.raw) }
    }

    #[inline(always)]
    pub fn stamp(self) -> Option<Stamp> {
        timestamp::parse(&self.text())
    }

    /// Gives each of an array's elements. Any other value has none.
    #[inline(always)]
    pub fn for_each(self, mut each: impl FnMut(Value<'a>)) {
        let mut given = 0;
        let scanned = scan::string_array(self.raw, 0, |element| {
            given += 1;
            each(element);
        });
        if scanned.is_none() {
            self.elements().into_iter().skip(given).for_each(each);
        }
    }

    pub fn elements(self) -> Vec<Value<'a>> {
        serde_json::from_str::<Vec<&RawValue>>(self.raw).unwrap_or_default().into_iter().map(Value::new).collect()
    }
}

/// An object's members in order. zap can repeat a name; the first one counts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fields<'a>(pub &'a [(&'a str, Value<'a>)]);

impl<'a> Fields<'a> {
    #[inline(always)]
    pub fn get(self, name: &str) -> Option<Value<'a>> {
        self.0.iter().find(|(key, _)| *key == name).map(|(_, value)| *value)
    }
}

/// Holds an object's [`Fields`], on the stack for all but etcd's start-up records.
#[derive(Debug, Default, PartialEq)]
pub struct Object<'a>(pub(super) SmallVec<[(&'a str, Value<'a>); 16]>);

impl<'a> Object<'a> {
    pub fn fields(&self) -> Fields<'_> {
        Fields(&self.0)
    }

    /// Reads the object that `text` begins with, in place of what was held, and returns its length.
    pub fn read(&mut self, text: &'a str) -> Option<usize> {
        self.0.clear();
        scan::flat_object(text, self).or_else(|| self.read_with_serde(text))
    }

    pub fn read_with_serde(&mut self, text: &'a str) -> Option<usize> {
        let mut values = serde_json::Deserializer::from_str(text).into_iter();
        *self = values.next()?.ok()?;
        Some(values.byte_offset())
    }
}

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'a> Visitor<'a> for Object<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some((name, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            self.0.push((Value::new(name).unquoted(), Value::new(value)));
        }
        Ok(self)
    }
}

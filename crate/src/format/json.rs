//! A JSON object as a flat list of borrowed, still-escaped values. serde_json defines what is valid.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use smallvec::SmallVec;

use super::timestamp::{self, Stamp};
use super::{duration, scan};
use crate::time::Micros;

/// The text of one valid JSON value, quotes included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Value<'a> {
    pub raw: &'a str,
    /// Whether `raw` holds a backslash.
    pub(super) escaped: bool,
}

impl<'a> Value<'a> {
    fn new(raw: &'a RawValue) -> Self {
        Self { raw: raw.get(), escaped: raw.get().contains('\\') }
    }

    pub fn is_string(self) -> bool {
        self.raw.starts_with('"')
    }

    fn unquoted(self) -> &'a str {
        if self.is_string() { &self.raw[1..self.raw.len() - 1] } else { self.raw }
    }

    /// A string's content, or any other value as written. Escapes are undone in `scratch`.
    pub fn text_in<'s>(self, scratch: &'s mut String) -> &'s str
    where
        'a: 's,
    {
        if !(self.escaped && self.is_string()) {
            return self.unquoted();
        }
        if scan::unescape_quotes(self.unquoted(), scratch).is_none() {
            // Only a lone surrogate fails here.
            *scratch = serde_json::from_str(self.raw).unwrap_or_else(|_| self.unquoted().into());
        }
        scratch
    }

    pub fn text(self) -> Cow<'a, str> {
        if self.escaped { self.text_in(&mut String::new()).to_owned().into() } else { self.unquoted().into() }
    }

    pub fn number(self) -> Option<u64> {
        self.unquoted().parse().ok()
    }

    pub fn duration(self) -> Option<Micros> {
        if self.is_string() { duration::parse(&self.text()) } else { duration::parse_seconds(self.raw) }
    }

    pub fn stamp(self) -> Option<Stamp> {
        timestamp::parse(&self.text())
    }

    /// An array's elements. Any other value has none.
    pub fn elements(self) -> SmallVec<[Value<'a>; 6]> {
        let mut elements = SmallVec::new();
        if scan::string_array(self.raw, 0, |element| elements.push(element)).is_none() {
            let raw: Vec<&RawValue> = serde_json::from_str(self.raw).unwrap_or_default();
            elements = raw.into_iter().map(Value::new).collect();
        }
        elements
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

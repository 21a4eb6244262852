//! JSON read one level at a time.
//!
//! A value is decoded only when it is asked for, so a field that the guard does not use can have
//! any type, size or depth. A field of the wrong type reads as missing.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// The members of an object, with their values still unread.
#[derive(Default)]
pub struct Object<'a>(Vec<(Cow<'a, str>, Value<'a>)>);

impl<'a> Object<'a> {
    /// Reads `text`, which must be one whole object.
    pub fn parse(text: &'a str) -> serde_json::Result<Self> {
        let mut object = Self::default();
        object.read(text).map(|()| object)
    }

    /// The members that are complete before `text` ends or goes wrong.
    pub fn salvage(text: &'a str) -> Self {
        let mut object = Self::default();
        object.read(text).ok();
        object
    }

    fn read(&mut self, text: &'a str) -> serde_json::Result<()> {
        let mut reader = serde_json::Deserializer::from_str(text);
        reader.deserialize_map(self)?;
        reader.end()
    }

    /// The value of `key`. Of a repeated key the last counts, as it does for the hosts.
    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        self.0.iter().rev().find(|(name, _)| name == key).map(|&(_, value)| value)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// The values of those `keys` that are present.
    pub fn values(&self, keys: &[&str]) -> impl Iterator<Item = Value<'a>> {
        keys.iter().filter_map(|key| self.get(key))
    }

    /// The first string under any of `keys`.
    pub fn string(&self, keys: &[&str]) -> Option<Cow<'a, str>> {
        self.values(keys).find_map(Value::string)
    }

    /// The first [`Value::word`] under any of `keys` that is not empty.
    pub fn name(&self, keys: &[&str]) -> Option<Cow<'a, str>> {
        self.values(keys).filter_map(Value::word).find(|word| !word.is_empty())
    }

    /// Whether any of `keys` is true. Models also write that as a string, and hosts accept it.
    pub fn flag(&self, keys: &[&str]) -> bool {
        self.values(keys).any(|value| matches!(value.0.get(), "true" | "\"true\""))
    }
}

impl<'a> Visitor<'a> for &mut Object<'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some((Lossy(key), value)) = map.next_entry()? {
            self.0.push((key, Value(value)));
        }
        Ok(())
    }
}

/// A value that is valid JSON and has not been decoded.
#[derive(Clone, Copy)]
pub struct Value<'a>(&'a RawValue);

impl<'a> Value<'a> {
    pub fn is_null(self) -> bool {
        self.0.get() == "null"
    }

    pub fn string(self) -> Option<Cow<'a, str>> {
        self.opening_with('"').and_then(string)
    }

    /// A string, or a number as it is written.
    pub fn word(self) -> Option<Cow<'a, str>> {
        let text = self.0.get();
        let is_number = text.starts_with(|c: char| c == '-' || c.is_ascii_digit());
        if is_number { Some(text.into()) } else { self.string() }
    }

    pub fn object(self) -> Option<Object<'a>> {
        Object::parse(self.opening_with('{')?).ok()
    }

    pub fn array(self) -> Option<Vec<Self>> {
        let items: Vec<&RawValue> = serde_json::from_str(self.opening_with('[')?).ok()?;
        Some(items.into_iter().map(Self).collect())
    }

    /// The words of an array, or the one word that this is.
    pub fn words(self) -> Vec<Cow<'a, str>> {
        match self.array() {
            Some(items) => items.into_iter().filter_map(Self::word).collect(),
            None => self.word().into_iter().collect(),
        }
    }

    fn opening_with(self, first: char) -> Option<&'a str> {
        Some(self.0.get()).filter(|text| text.starts_with(first))
    }
}

/// The string that `json` spells, if it spells one.
pub fn string(json: &str) -> Option<Cow<'_, str>> {
    serde_json::from_str(json).ok().map(|Lossy(text)| text)
}

/// A string read as bytes, because `serde_json` refuses a lone surrogate escape in a `str`.
struct Lossy<'a>(Cow<'a, str>);

impl<'a> Deserialize<'a> for Lossy<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(LossyVisitor).map(Self)
    }
}

struct LossyVisitor;

impl<'a> Visitor<'a> for LossyVisitor {
    type Value = Cow<'a, str>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_borrowed_bytes<E>(self, bytes: &'a [u8]) -> Result<Self::Value, E> {
        Ok(String::from_utf8_lossy(bytes))
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Ok(String::from_utf8_lossy(bytes).into_owned().into())
    }
}

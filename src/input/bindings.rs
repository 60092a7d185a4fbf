//! What each key and each gamepad button does.

use std::collections::BTreeMap;

use serde::de::value::Error;
use serde::de::{DeserializeOwned, Error as _, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer, Serialize, de, forward_to_deserialize_any};

use super::Action;

/// Something to press: a key, or a gamepad's button.
pub trait Control: Copy + PartialEq + 'static {
    /// The actions that this kind of control can be bound to, each with its default.
    const DEFAULTS: &[(Action, Self)];
    /// Second bindings, which apply while the control is bound to nothing else.
    const ALTERNATES: &[(Action, Self)] = &[];

    /// Reads its name in the settings.
    fn named(name: &str) -> Result<Self, String>;
}

/// Holds only the bindings that the user has changed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Bindings<C>(BTreeMap<Action, C>);

impl<C> Default for Bindings<C> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

/// Deserialised one by one, so that the error for a wrong name has that name's line.
struct Named<C>(C);

impl<'de, C: Control> Deserialize<'de> for Named<C> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        C::named(&String::deserialize(source)?).map(Self).map_err(de::Error::custom)
    }
}

impl<'de, C: Control> Deserialize<'de> for Bindings<C> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let named = BTreeMap::<Action, Named<C>>::deserialize(source)?;
        Ok(Self(named.into_iter().map(|(action, Named(control))| (action, control)).collect()))
    }
}

impl<C: Control> Bindings<C> {
    pub fn of(&self, action: Action) -> Option<C> {
        let default = C::DEFAULTS.iter().find(|(default, _)| *default == action).map(|&(_, control)| control);
        self.0.get(&action).copied().or(default)
    }

    /// As [`of`](Self::of), unless the user has given that control to another action.
    pub fn working(&self, action: Action) -> Option<C> {
        self.of(action).filter(|&control| self.owners(control).contains(&action))
    }

    /// The user's bindings take precedence over the defaults.
    fn owners(&self, control: C) -> Vec<Action> {
        let (defaults, mut owners) = (C::DEFAULTS.iter().map(|&(action, _)| action), Vec::<Action>::new());
        for action in
            self.0.keys().copied().chain(defaults).filter(|&action| self.of(action) == Some(control))
        {
            if owners.iter().all(|owner| owner.may_share_with(action)) {
                owners.push(action);
            }
        }
        owners
    }

    /// There are two if they may share it, and then the tool is last.
    pub fn actions(&self, control: C) -> Vec<Action> {
        let mut actions = self.owners(control);
        let alternate =
            C::ALTERNATES.iter().find(|(_, alternate)| *alternate == control && actions.is_empty());
        actions.extend(alternate.map(|&(action, _)| action));
        actions.sort();
        actions
    }

    /// If other actions had this control, they get this action's, so that none is left unbound. Returns one of them,
    /// and its new control.
    pub fn bind(&mut self, action: Action, control: C) -> Option<(Action, C)> {
        let (owners, old) = (self.owners(control), self.of(action));
        let rivals = owners.into_iter().filter(|&other| other != action && !other.may_share_with(action));
        let displaced: Vec<_> = rivals.filter_map(|other| Some((other, old?))).collect();
        // What shared the old control, and cannot share it with its new owner, follows the action.
        let sharers = old.map(|old| self.owners(old)).unwrap_or_default().into_iter();
        let evicted = sharers
            .filter(|&it| it != action && displaced.iter().any(|(other, _)| !other.may_share_with(it)));
        self.0
            .extend(evicted.chain([action]).map(|action| (action, control)).chain(displaced.iter().copied()));
        displaced.first().copied()
    }
}

/// Parses the name of an enum's variant, in any letter case.
pub fn variant_named<T: DeserializeOwned>(name: &str) -> Option<T> {
    T::deserialize(Name(name.trim())).ok()
}

/// A deserialiser for one name. serde is the only way to list the variants of another crate's enum.
struct Name<'a>(&'a str);

impl<'de> Deserializer<'de> for Name<'_> {
    type Error = Error;

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let variant = variants.iter().find(|variant| variant.eq_ignore_ascii_case(self.0));
        visitor.visit_enum(variant.unwrap_or(&self.0).into_deserializer())
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom("not an enum"))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

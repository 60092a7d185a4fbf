//! What each key and each gamepad button does.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::Action;

/// Something to press: a key, or a gamepad's button.
pub trait Control: Copy + PartialEq + 'static {
    /// The actions that this kind can be bound to, each with its own until the user changes it.
    const USUAL: &[(Action, Self)];
    /// Second ways to an action, for as long as they are bound to nothing else.
    const SPARES: &[(Action, Self)] = &[];

    /// Reads its name in the settings.
    fn named(name: &str) -> Result<Self, String>;
}

/// Holds only what has been changed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Bindings<C>(BTreeMap<Action, C>);

impl<C> Default for Bindings<C> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

/// Read one by one, so that a wrong name is blamed on its own line.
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
        let usual = C::USUAL.iter().find(|(usual, _)| *usual == action).map(|&(_, control)| control);
        self.0.get(&action).copied().or(usual)
    }

    /// What the user has bound comes before what is usual.
    fn owner(&self, control: C) -> Option<Action> {
        let usual = C::USUAL.iter().map(|&(action, _)| action);
        self.0.keys().copied().chain(usual).find(|&action| self.of(action) == Some(control))
    }

    pub fn action(&self, control: C) -> Option<Action> {
        let spare = C::SPARES.iter().find(|(_, spare)| *spare == control).map(|&(action, _)| action);
        self.owner(control).or(spare)
    }

    /// An action that had this control gets the old one, so that none is left without. Returns those two.
    pub fn bind(&mut self, action: Action, control: C) -> Option<(Action, C)> {
        let displaced = self.owner(control).filter(|&other| other != action).zip(self.of(action));
        self.0.extend(displaced);
        self.0.insert(action, control);
        displaced
    }
}

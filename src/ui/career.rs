//! A profile, read by the rules: which feats it has, what they unlock, and what a run adds to it.

use crate::game::{Harm, Mode, Outcome, PlayerId, RunOptions, Snapshot, TICK_RATE, feat_count};
use crate::rules::{
    Catalog, CharacterDef, FeatDef, FeatId, Feats, HordeRules, Measure, Rules, Ruleset, TierDef, Unlock,
    UpgradeDef, Weapons,
};
use crate::session::{GameConfig, LocalConfig, Source};
use crate::storage::{FeatCount, Profile, RunChoice, RunRecord, Settings};
use crate::view::hud::{clock_time, grouped};

#[derive(Clone, Copy)]
pub struct Career<'a> {
    rules: &'a HordeRules,
    pub profile: &'a Profile,
    pub unlocks_all: bool,
}

/// A feat, and how far the profile has come with it.
#[derive(Clone, Copy)]
pub struct Feat<'a> {
    pub def: &'a FeatDef,
    pub count: u32,
    pub is_earned: bool,
}

impl Feat<'_> {
    /// From 0 to 1.
    pub fn share(self) -> f32 {
        if self.is_earned { 1.0 } else { (self.count as f32 / self.def.goal as f32).min(1.0) }
    }

    /// Like "3 / 5". It is empty for a feat that is done in one step.
    pub fn progress(self) -> String {
        let text = |count: u32| match self.def.measure {
            Measure::Seconds | Measure::Unhurt => clock_time(count.saturating_mul(TICK_RATE)),
            _ => grouped(count),
        };
        match self.def.goal {
            1 => String::new(),
            goal => format!("{} / {}", text(self.count.min(goal)), text(goal)),
        }
    }
}

impl<'a> Career<'a> {
    pub fn new(rules: &'a Rules, profile: &'a Profile, settings: &Settings) -> Self {
        Self { rules: &rules.horde, profile, unlocks_all: settings.unlock_all }
    }

    /// For use outside a game.
    pub fn built_in(profile: &'a Profile, settings: &Settings) -> Self {
        Self::new(Ruleset::built_in(), profile, settings)
    }

    pub fn characters(self) -> &'a Catalog<CharacterDef> {
        &self.rules.characters
    }

    /// Each with its number.
    pub fn tiers(self) -> impl Iterator<Item = (u8, &'a TierDef)> {
        (1..).zip(self.rules.tiers.entries())
    }

    pub fn tier(self, tier: u8) -> &'a TierDef {
        self.rules.tier(tier)
    }

    pub fn weapons(self) -> &'a Weapons {
        &self.rules.weapons
    }

    pub fn upgrades(self) -> &'a Catalog<UpgradeDef> {
        &self.rules.upgrades
    }

    fn feat(self, id: FeatId) -> Feat<'a> {
        let name = self.rules.feats.name_of(id);
        Feat {
            def: &self.rules.feats[id],
            count: self.profile.count(name),
            is_earned: self.profile.earned.contains_key(name),
        }
    }

    pub fn feats(self) -> impl DoubleEndedIterator<Item = Feat<'a>> {
        self.rules.feats.iter().map(move |(id, _)| self.feat(id))
    }

    pub fn feat_named(self, name: &str) -> Option<Feat<'a>> {
        self.rules.feats.id_of(name).map(|id| self.feat(id))
    }

    /// Like "7 of 30".
    pub fn feats_earned(self) -> String {
        format!("{} of {}", self.feats().filter(|feat| feat.is_earned).count(), self.feats().count())
    }

    /// The feats whose unlocks the player has. A modded run earns none, so a mod's own feats lock nothing.
    pub fn granted(self) -> Feats {
        if self.unlocks_all {
            return Feats::ALL;
        }
        let built_in = Self { rules: &Ruleset::built_in().horde, ..self };
        let missing: Feats = built_in
            .rules
            .feats
            .iter()
            .map(|(id, _)| id)
            .filter(|&id| !built_in.feat(id).is_earned)
            .collect();
        Feats(!missing.0)
    }

    /// The feat that has yet to unlock it.
    pub fn lock(self, unlock: Unlock) -> Option<Feat<'a>> {
        self.rules.feat_for(unlock).filter(|&feat| !self.granted().contains(feat)).map(|feat| self.feat(feat))
    }

    /// Of the feats that unlock something, the one that is nearest to being earned.
    pub fn nearest_unlock(self) -> Option<Feat<'a>> {
        let open = self.feats().filter(|feat| !feat.is_earned && feat.def.unlocks().next().is_some());
        open.rev().max_by(|a, b| a.share().total_cmp(&b.share()))
    }

    pub fn name_of(self, unlock: Unlock) -> String {
        match unlock {
            Unlock::Character(id) => format!("the {}", self.rules.characters[id].title),
            Unlock::Upgrade(id) => format!("the card {}", self.rules.upgrades[id].title),
            Unlock::Tier(tier) => format!("tier {tier}"),
            Unlock::Endless => "endless runs".to_owned(),
        }
    }

    /// Like "Unlocks tier 2 and endless runs". It is empty if the feat unlocks nothing.
    pub fn reward(self, feat: Feat) -> String {
        let names: Vec<_> = feat.def.unlocks().map(|unlock| self.name_of(unlock)).collect();
        if names.is_empty() { String::new() } else { format!("Unlocks {}", names.join(" and ")) }
    }

    /// The last choice, with the default in place of whatever is locked or unknown.
    pub fn choice(self) -> RunChoice {
        let (last, is_open) = (&self.profile.choice, |unlock| self.lock(unlock).is_none());
        let character = self
            .characters()
            .id_of(&last.character.to_lowercase())
            .filter(|&id| is_open(Unlock::Character(id)));
        let tier =
            self.tiers().map(|(tier, _)| tier).find(|&tier| tier == last.tier && is_open(Unlock::Tier(tier)));
        RunChoice {
            character: self.characters().name_of(character.unwrap_or_default()).to_owned(),
            tier: tier.unwrap_or(1),
            endless: last.endless && is_open(Unlock::Endless),
        }
    }

    pub fn chosen_character(self) -> &'a CharacterDef {
        &self.characters()[self.characters().id_of(&self.choice().character).unwrap_or_default()]
    }

    /// `mode`, with the tier and the length that were last chosen.
    fn chosen_mode(self, mode: Mode) -> Mode {
        let RunChoice { tier, endless, .. } = self.choice();
        mode.with_run_options(RunOptions {
            tier,
            is_endless: endless,
            ..mode.run_options().unwrap_or_default()
        })
    }

    pub fn next_run(self) -> LocalConfig {
        LocalConfig::new(self.chosen_mode(Mode::HORDE))
    }

    /// The same game again, as the choice and the unlocks now stand.
    pub fn again(self, config: &GameConfig) -> GameConfig {
        let mut config = GameConfig { character: None, ..config.clone() };
        if let Source::Local(local) = &mut config.source {
            local.mode = self.chosen_mode(local.mode);
        }
        self.equip(&mut config);
        config
    }

    /// Gives a game the player's unlocks and, unless it names another, their last character.
    pub fn equip(self, config: &mut GameConfig) {
        if !config.is_demo() && config.local().is_none_or(|local| local.mode.run_options().is_some()) {
            config.character.get_or_insert_with(|| self.choice().character);
            config.feats = self.granted();
        }
    }

    /// Says why a game cannot start, if it asks for something that is locked. A guest asks for no tier.
    pub fn check(self, config: &GameConfig) -> Result<(), String> {
        let character =
            config.character.as_ref().and_then(|name| self.characters().id_of(&name.to_lowercase()));
        let options = config.local().and_then(|local| local.mode.run_options()).unwrap_or_default();
        let wanted = [
            character.map(Unlock::Character),
            Some(Unlock::Tier(options.tier)),
            options.is_endless.then_some(Unlock::Endless),
        ];
        match wanted.into_iter().flatten().find_map(|unlock| Some((unlock, self.lock(unlock)?.def))) {
            Some((unlock, FeatDef { title, description, .. })) => Err(format!(
                "you have not unlocked {}: earn the feat {title} ({description}), or turn on Unlock everything in the settings (`unlock_all = true`)",
                self.name_of(unlock)
            )),
            None => Ok(()),
        }
    }

    /// What a run would add to the profile if it ended now. `None` if the player is in no run that has begun.
    pub fn record(self, snapshot: &Snapshot, me: PlayerId) -> Option<RunRecord> {
        let run = snapshot.horde().filter(|run| run.clock > 0)?;
        let count = |(id, def): (FeatId, &FeatDef)| FeatCount {
            feat: self.rules.feats.name_of(id).to_owned(),
            count: feat_count(def, snapshot, me, self.rules),
            goal: def.goal,
            adds_up: def.adds_up,
        };
        Some(RunRecord {
            character: self.characters().name_of(run.survivor(me)?.upgrades.loadout.character).to_owned(),
            tier: run.options.tier,
            is_won: snapshot.outcome == Outcome::Won,
            pops: run.survivor(me)?.kills,
            is_resumed: false,
            counts: self.rules.feats.iter().map(count).collect(),
        })
    }

    /// What it is called in the results.
    pub fn harm(self, harm: Harm) -> &'a str {
        match harm {
            Harm::Bite(enemy) => &self.rules.enemies[enemy].title,
            Harm::Attack(attack) => &self.rules.attacks[attack].title,
            Harm::Fall => "A fall",
            Harm::HurtZone => "Dangerous ground",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_feats(names: &[&str]) -> Profile {
        let choice = RunChoice { character: "Sapper".to_owned(), tier: 2, endless: true };
        Profile {
            earned: names.iter().map(|&name| (name.to_owned(), String::new())).collect(),
            choice,
            ..Profile::default()
        }
    }

    #[test]
    fn a_choice_holds_only_while_its_feats_or_the_setting_unlock_it() {
        let chosen = |feats: &[&str], unlock_all| {
            let (profile, mut settings) = (with_feats(feats), Settings::default());
            settings.unlock_all = unlock_all;
            let config = Career::built_in(&profile, &settings).again(&LocalConfig::new(Mode::HORDE).into());
            let options = config.local().unwrap().mode.run_options().unwrap();
            (config.character.unwrap(), options.tier, options.is_endless)
        };
        assert_eq!(chosen(&[], false), ("warden".to_owned(), 1, false));
        assert_eq!(chosen(&["pest_control", "not_known"], false), ("sapper".to_owned(), 1, false));
        assert_eq!(chosen(&["first_win"], false), ("warden".to_owned(), 2, true));
        assert_eq!(chosen(&[], true), ("sapper".to_owned(), 2, true));
    }

    #[test]
    fn whatever_is_locked_is_refused_with_its_feat_and_the_setting() {
        let profile = with_feats(&[]);
        let career = Career::built_in(&profile, &Settings::default());
        let run = |tier, is_endless| {
            LocalConfig::new(Mode::Horde(RunOptions { tier, is_endless, population: None })).into()
        };
        let guest = GameConfig::from(Source::Remote { address: String::new(), password: None });
        let sapper = GameConfig { character: Some("SAPPER".to_owned()), ..guest.clone() };
        for (config, feat) in
            [(sapper, "pest_control"), (run(3, false), "hiker"), (run(1, true), "first_win")]
        {
            let (message, title) =
                (career.check(&config).unwrap_err(), &career.feat_named(feat).unwrap().def.title);
            assert!(message.contains(title) && message.contains("unlock_all"), "{message}");
            assert_eq!(Career { unlocks_all: true, ..career }.check(&config), Ok(()));
        }
        assert_eq!([guest, run(1, false)].map(|config| career.check(&config)), [Ok(()), Ok(())]);
    }

    #[test]
    fn the_nearest_unlock_is_the_furthest_along_that_is_not_earned() {
        let mut profile = with_feats(&["pest_control"]);
        profile.counts.extend(
            [("pest_control", 99), ("halfway", 299), ("millionaire", 5000)]
                .map(|(name, count)| (name.to_owned(), count)),
        );
        let nearest = Career::built_in(&profile, &Settings::default()).nearest_unlock().unwrap();
        assert_eq!(nearest.progress(), "4:59 / 5:00");
    }
}

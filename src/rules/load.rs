//! From the text of mods to the rules of a game.

use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use super::definitions::Rules;
use super::overlay::{ROOT, lay_over};
use super::resolve::{NamedFile, Resolver};
use super::tree::{Source, Table};
use crate::assets::text::printable;
use crate::assets::{BUILT_IN, Problems, stem};

const BUILT_IN_FILES: [(&str, &str); 8] = [
    ("common.toml", include_str!("../../assets/rules/common.toml")),
    ("bunnyroids.toml", include_str!("../../assets/rules/bunnyroids.toml")),
    ("fighters.toml", include_str!("../../assets/rules/fighters.toml")),
    ("horde.toml", include_str!("../../assets/rules/horde.toml")),
    ("horde-weapons.toml", include_str!("../../assets/rules/horde-weapons.toml")),
    ("horde-enemies.toml", include_str!("../../assets/rules/horde-enemies.toml")),
    ("horde-upgrades.toml", include_str!("../../assets/rules/horde-upgrades.toml")),
    ("horde-feats.toml", include_str!("../../assets/rules/horde-feats.toml")),
];

/// One mod, as it was read.
pub struct ModFile<'a> {
    /// Its name in the bundle, which the files that it names are relative to.
    pub name: &'a str,
    /// Its path, for messages.
    pub file: &'a str,
    pub bytes: &'a [u8],
}

/// The rules, with the files that they name.
pub struct Ruleset {
    rules: Rules,
    /// What an `Asset::File` is an index into.
    pub files: Vec<NamedFile>,
    /// What the mods are called, in order, for the screen.
    pub mods: Vec<String>,
    pub(super) tree: Table,
}

impl Ruleset {
    pub fn built_in() -> &'static Arc<Self> {
        static RULES: LazyLock<Arc<Ruleset>> = LazyLock::new(|| {
            let names = BUILT_IN_FILES.map(|(name, _)| format!("{BUILT_IN}{name}"));
            let files: Vec<_> = (names.iter().zip(BUILT_IN_FILES))
                .map(|(name, (_, text))| ModFile { name, file: name, bytes: text.as_bytes() })
                .collect();
            let mut problems = Problems::default();
            let rules = Ruleset::over(Table::default(), &files, &mut problems);
            assert!(problems.list().is_empty(), "the built-in rules are checked by the tests: {problems}");
            Arc::new(Ruleset { mods: Vec::new(), ..rules.expect("there is no problem") })
        });
        &RULES
    }

    /// Lays mods over the built-in rules, in order. A wrong value is reported and left out. If what is left is
    /// incomplete, the result is the built-in rules.
    pub fn load(mods: &[ModFile], problems: &mut Problems) -> Arc<Self> {
        let built_in = Self::built_in();
        if mods.is_empty() {
            return built_in.clone();
        }
        Self::over(built_in.tree.clone(), mods, problems).map_or_else(|| built_in.clone(), Arc::new)
    }

    fn over(mut tree: Table, files: &[ModFile], problems: &mut Problems) -> Option<Self> {
        for ModFile { name, file, bytes } in files {
            tree = lay_over(tree, &Source::new(name, file, bytes), problems);
        }
        let mut resolver = Resolver { root: &tree, problems, files: Vec::new() };
        let data = resolver.table(ROOT, &tree).ok()?;
        let rules = serde_json::from_value(data).expect("each field's type holds every value of its shape");
        let mods = files.iter().map(|file| printable(stem(file.name))).collect();
        Some(Self { rules, files: resolver.files, mods, tree })
    }
}

impl Deref for Ruleset {
    type Target = Rules;

    fn deref(&self) -> &Rules {
        &self.rules
    }
}

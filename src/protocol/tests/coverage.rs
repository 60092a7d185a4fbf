//! Keeps account of what the round trips have carried, so that no message and no field goes without one.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::fs;
use std::path::Path;

use prost::Message;
use syn::visit::Visit;

/// The readers of old formats are tested on stored replays.
const FROZEN: [&str; 2] = ["format1.rs", "format2.rs"];
/// How `Debug` shows a field that Protocol Buffers leave out.
const EMPTY: [&str; 9] = ["0", "0.0", "false", "\"\"", "b\"\"", "[]", "{}", "None", "Unspecified"];

/// For each type of message, and each of its fields: whether it has been sent with a value.
#[derive(Default)]
pub struct Coverage(BTreeMap<String, BTreeMap<String, bool>>);

impl Coverage {
    /// Encodes a message, and returns what is decoded.
    #[track_caller]
    pub fn send<M: Message + Default + PartialEq + Debug>(&mut self, message: &M) -> M {
        let received = M::decode(&message.encode_to_vec()[..]).unwrap();
        assert_eq!(&received, message);
        self.note_fields(&format!("{received:#?}"));
        received
    }

    /// `prost` derives a `Debug` that shows every field, of the messages inside too, each on a line of its own.
    fn note_fields(&mut self, pretty: &str) {
        // For each depth, the message that was opened there.
        let mut open: Vec<Option<&str>> = Vec::new();
        for line in pretty.lines() {
            open.truncate((line.len() - line.trim_start().len()) / 4);
            let line = line.trim().trim_end_matches(',');
            if let (Some(&Some(message)), Some((field, value))) = (open.last(), line.split_once(": ")) {
                let fields = self.0.entry(message.to_owned()).or_default();
                *fields.entry(field.to_owned()).or_default() |= !EMPTY.contains(&value);
            }
            let last_word = line.strip_suffix(" {").and_then(|start| start.rsplit(' ').next());
            open.push(last_word.filter(|word| word.starts_with(char::is_uppercase)));
        }
    }

    /// The messages of `src/protocol/` that have not been sent, and the fields that have always been empty.
    pub fn gaps(&self) -> Vec<String> {
        let mut gaps = Vec::new();
        for message in declared_messages() {
            let Some(fields) = self.0.get(&message) else {
                gaps.push(message);
                continue;
            };
            // Every entity has this one from its macro, and the property test of deltas covers it.
            let unset = fields.iter().filter(|&(field, is_set)| !is_set && field != "baseline_offset");
            gaps.extend(unset.map(|(field, _)| format!("{message}.{field}")));
        }
        gaps
    }
}

#[derive(Default)]
struct Declarations(BTreeSet<String>);

impl Declarations {
    fn add(&mut self, name: String) {
        assert!(self.0.insert(name.clone()), "two messages are named {name}, so one could hide the other");
    }

    fn read_folder(&mut self, folder: &Path) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.ends_with("tests") || FROZEN.iter().any(|name| path.ends_with(name)) {
                continue;
            } else if path.is_dir() {
                self.read_folder(&path);
            } else if path.extension().is_some_and(|end| end == "rs") {
                self.visit_file(&syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap());
            }
        }
    }
}

impl Visit<'_> for Declarations {
    fn visit_item_struct(&mut self, item: &syn::ItemStruct) {
        let lists = item.attrs.iter().filter_map(|attribute| attribute.meta.require_list().ok());
        if lists
            .filter(|list| list.path.is_ident("derive"))
            .any(|it| it.tokens.to_string().contains("Message"))
        {
            self.add(item.ident.to_string());
        }
    }

    fn visit_item_macro(&mut self, item: &syn::ItemMacro) {
        match item.mac.path.segments.last().unwrap().ident.to_string().as_str() {
            "macro_rules" => {}
            "snapshot" => self.add("Snapshot".to_owned()),
            "entity" => {
                let mut words = item.mac.tokens.clone().into_iter().map(|token| token.to_string());
                self.add(words.find(|word| word.starts_with(char::is_uppercase)).unwrap());
            }
            other => panic!("say here which messages `{other}!` declares"),
        }
    }
}

fn declared_messages() -> BTreeSet<String> {
    let mut declarations = Declarations::default();
    declarations.read_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/protocol"));
    declarations.0
}

#[test]
fn an_unsent_message_and_an_empty_field_are_gaps() {
    use crate::protocol::{ChatLine, ReliableMessage};
    let mut coverage = Coverage::default();
    let chat = Some(ChatLine { from: None, text: "a: 0".to_owned() });
    coverage.send(&ReliableMessage { chat, acked_line: 1, ..Default::default() });
    let gaps = coverage.gaps();
    let is_gap = |name: &str| gaps.iter().any(|gap| gap == name);
    let unsent = ["Snapshot", "Zone", "SegmentRecord", "ChatLine.from", "ReliableMessage.events"];
    assert_eq!(unsent.map(is_gap), [true; 5]);
    assert_eq!(["ChatLine", "ChatLine.text", "ReliableMessage.acked_line"].map(is_gap), [false; 3]);
}

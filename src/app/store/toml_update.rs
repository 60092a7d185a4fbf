//! Changes values in a TOML document, and leaves its comments, order and spelling as they were typed.

use toml_edit::{Item, TableLike};

/// Writes into `table` each value that differs between `before` and `now`. Keys match in any letter case.
/// Returns the comments of the lines that it has removed, for the caller to keep.
pub fn update(table: &mut dyn TableLike, before: &toml::Table, now: &toml::Table) -> String {
    let mut orphans = String::new();
    for key in before.keys().filter(|key| !now.contains_key(*key)) {
        let key = as_typed(table, key);
        orphans += &remove(table, &key);
    }
    for (key, value) in now.iter().filter(|(key, value)| before.get(*key) != Some(value)) {
        let typed = as_typed(table, key);
        if let toml::Value::Table(now) = value {
            let before = before.get(key).and_then(toml::Value::as_table).cloned().unwrap_or_default();
            if let Some(inner) = table.entry(&typed).or_insert_with(toml_edit::table).as_table_like_mut() {
                orphans += &update(inner, &before, now);
            }
        } else if let Ok(mut value) = value.to_string().parse::<toml_edit::Value>() {
            let item = table.entry(&typed).or_insert(Item::None);
            *value.decor_mut() = item.as_value().map(|old| old.decor().clone()).unwrap_or_default();
            *item = Item::Value(value);
        }
    }
    orphans
}

fn as_typed(table: &dyn TableLike, key: &str) -> String {
    table
        .iter()
        .map(|(typed, _)| typed)
        .find(|typed| typed.eq_ignore_ascii_case(key))
        .unwrap_or(key)
        .to_owned()
}

/// Returns the comments above the line and at its end.
fn remove(table: &mut dyn TableLike, key: &str) -> String {
    let Some((name, item)) = table.get_key_value(key) else { return String::new() };
    let parts = [name.leaf_decor().prefix(), item.as_value().and_then(|value| value.decor().suffix())];
    let lines = parts.into_iter().flatten().filter_map(|part| part.as_str()).flat_map(str::lines);
    let comments = lines.filter(|line| line.contains('#')).map(|line| format!("{}\n", line.trim())).collect();
    table.remove(key);
    comments
}

//! The import graph of `src/`, file by file. Test code is left out.
//!
//! An edge goes to the file that defines an item, whichever re-exports the path goes through. A re-export is
//! no edge itself. A type's file also depends on each file that gives the type methods.

use std::collections::{BTreeMap, BTreeSet};

use syn::visit::{self, Visit};
use syn::{Item, UseTree, Visibility};

/// A path from the crate's root, or as it is written.
type Path = Vec<String>;

pub type Graph = BTreeMap<String, BTreeSet<String>>;

#[derive(Default)]
struct Module {
    file: String,
    /// What each `use` binds its name to.
    aliases: BTreeMap<String, Path>,
    mentions: Vec<Path>,
    /// The types that it has an inherent `impl` for.
    extends: Vec<Path>,
}

fn segments(path: &syn::Path) -> Path {
    path.segments.iter().map(|segment| segment.ident.to_string()).collect()
}

fn is_test_only(attributes: &[syn::Attribute]) -> bool {
    let is_cfg_test = |list: &syn::MetaList| list.path.is_ident("cfg") && list.tokens.to_string() == "test";
    attributes.iter().any(|it| it.path().is_ident("test") || it.meta.require_list().is_ok_and(is_cfg_test))
}

/// Each name that a `use` binds, with its path.
fn bindings(tree: &UseTree, prefix: &[String]) -> Vec<(String, Path)> {
    let extended = |name: &syn::Ident| -> Path {
        prefix
            .iter()
            .cloned()
            .chain((name != "self" || prefix.is_empty()).then(|| name.to_string()))
            .collect()
    };
    match tree {
        UseTree::Path(step) => bindings(&step.tree, &extended(&step.ident)),
        UseTree::Name(leaf) => vec![(extended(&leaf.ident).pop().unwrap(), extended(&leaf.ident))],
        UseTree::Rename(leaf) => vec![(leaf.rename.to_string(), extended(&leaf.ident))],
        UseTree::Glob(_) => vec![("*".to_owned(), prefix.to_vec())],
        UseTree::Group(group) => group.items.iter().flat_map(|tree| bindings(tree, prefix)).collect(),
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Fn(syn::ItemFn { attrs, .. })
            | Item::Mod(syn::ItemMod { attrs, .. })
            | Item::Impl(syn::ItemImpl { attrs, .. })
            | Item::Use(syn::ItemUse { attrs, .. })
                if is_test_only(attrs) => {}
            Item::Use(import) => {
                let bound = bindings(&import.tree, &[]);
                if matches!(import.vis, Visibility::Inherited) {
                    self.mentions.extend(bound.iter().map(|(_, path)| path.clone()));
                }
                self.aliases.extend(bound);
            }
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_item_impl(&mut self, block: &syn::ItemImpl) {
        if let (None, syn::Type::Path(owner)) = (&block.trait_, &*block.self_ty) {
            self.extends.push(segments(&owner.path));
        }
        visit::visit_item_impl(self, block);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        // A lone lower-case word is a variable far more often than a module.
        let path_segments = segments(path);
        if path_segments.len() > 1 || self.aliases.contains_key(&path_segments[0]) {
            self.mentions.push(path_segments);
        }
        visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &Visibility) {}
}

struct Crate(BTreeMap<Path, Module>);

impl Crate {
    /// The module that defines `path`, as written in `from`. A name from another crate gives the module that
    /// imports it.
    fn resolve(&self, from: &[String], path: &[String]) -> Path {
        let Some((first, rest)) = path.split_first() else { return from.to_vec() };
        let child = [from, &path[..1]].concat();
        let alias = self.0[from].aliases.get(first).filter(|alias| alias[0] != *first);
        match (first.as_str(), alias) {
            ("crate", _) => self.resolve(&[], rest),
            ("self", _) => self.resolve(from, rest),
            ("super", _) => self.resolve(&from[..from.len() - 1], rest),
            _ if self.0.contains_key(&child) => self.resolve(&child, rest),
            (_, Some(alias)) => self.resolve(from, &[alias, rest].concat()),
            _ => from.to_vec(),
        }
    }
}

/// `sources` are the files' paths within `src/`, with their code.
pub fn graph(sources: &[(String, String)]) -> Graph {
    let parse = |(file, code): &(String, String)| {
        let mut module = Module { file: file.clone(), ..Module::default() };
        module.visit_file(&syn::parse_file(code).unwrap());
        let names = file.trim_end_matches(".rs").split('/').filter(|name| !["mod", "lib"].contains(name));
        (names.map(str::to_owned).collect(), module)
    };
    let all = Crate(sources.iter().map(parse).collect());
    let mut graph: Graph = sources.iter().map(|(file, _)| (file.clone(), BTreeSet::new())).collect();
    for (from, module) in &all.0 {
        let home = |path: &Path| &all.0[&all.resolve(from, path)].file;
        let uses = module.mentions.iter().map(|path| (&module.file, home(path)));
        let extensions = module.extends.iter().map(|path| (home(path), &module.file));
        for (user, used) in uses.chain(extensions).filter(|(user, used)| user != used) {
            graph.get_mut(user).unwrap().insert(used.clone());
        }
    }
    graph
}

/// Each group of files that import one another, as the edges inside it.
pub fn cycles(graph: &Graph) -> Vec<Vec<String>> {
    let files: Vec<&String> = graph.keys().collect();
    let groups = pathfinding::prelude::strongly_connected_components(&files, |&file| &graph[file]);
    let edges = |group: &Vec<&String>| {
        let inside = group.iter().flat_map(|&from| graph[from].iter().map(move |to| (from, to)));
        let mut edges: Vec<_> =
            inside.filter(|(_, to)| group.contains(to)).map(|(from, to)| format!("{from} -> {to}")).collect();
        edges.sort();
        edges
    };
    groups.iter().filter(|group| group.len() > 1).map(edges).collect()
}

#[test]
fn a_cycle_is_seen_through_a_re_export_and_through_a_split_impl() {
    let found = |b: &str| {
        let files = [
            ("lib.rs", "mod m;"),
            ("m/mod.rs", "mod a; mod b; pub use a::A; pub use b::B;"),
            ("m/a.rs", "use super::B; pub struct A(B);"),
            ("m/b.rs", b),
        ];
        cycles(&graph(&files.map(|(file, code)| (file.to_owned(), code.to_owned()))))
    };
    let both_ways = [["m/a.rs -> m/b.rs", "m/b.rs -> m/a.rs"]];
    assert!(found("pub struct B; #[cfg(test)] use super::A;").is_empty());
    assert_eq!(found("pub struct B; fn f(_: crate::m::A) {}"), both_ways);
    assert_eq!(found("use super::{a::{self}}; pub struct B(Box<a::A>);"), both_ways);

    let split = [("lib.rs", ""), ("a.rs", "pub struct A;"), ("b.rs", "use crate::a::A; impl A {}")];
    let split = split.map(|(file, code)| (file.to_owned(), code.to_owned()));
    assert_eq!(cycles(&graph(&split)), [["a.rs -> b.rs", "b.rs -> a.rs"]]);
}

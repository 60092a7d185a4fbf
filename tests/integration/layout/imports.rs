//! The import graph of `src/`, file by file. Test code is left out.
//!
//! An edge goes to the file that defines an item, whichever re-exports the path goes through. A type's file also
//! depends on each file that gives the type methods. A re-export is an edge only if it takes an item from outside
//! its own folder, because a `mod.rs` that shows the way in does not depend on what lies inside.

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
    re_exports: Vec<Path>,
    /// The types that it has an inherent `impl` for.
    extends: Vec<Path>,
}

fn segments(path: &syn::Path) -> Path {
    path.segments.iter().map(|segment| segment.ident.to_string()).collect()
}

pub fn is_test_only(attributes: &[syn::Attribute]) -> bool {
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
                let is_private = matches!(import.vis, Visibility::Inherited);
                let list = if is_private { &mut self.mentions } else { &mut self.re_exports };
                list.extend(bound.iter().map(|(_, path)| path.clone()));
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

    /// syn leaves a macro's arguments unparsed, so the paths in them are found in their text.
    fn visit_macro(&mut self, call: &syn::Macro) {
        let text = call.tokens.to_string().replace(" :: ", "::");
        let words = text.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
        let paths = words.filter(|word| word.contains("::")).filter_map(|word| syn::parse_str(word).ok());
        self.mentions.extend(paths.map(|path| segments(&path)));
        visit::visit_macro(self, call);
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
        let foreign = module.re_exports.iter().filter(|path| !all.resolve(from, path).starts_with(from));
        let uses = module.mentions.iter().chain(foreign).map(|path| (&module.file, home(path)));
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

/// Each group of a folder's files and subfolders that import one another, as the imports between them. A subfolder
/// counts as one, so the way into it and the way back out need not meet in one of its files.
pub fn folder_cycles(graph: &Graph) -> Vec<Vec<String>> {
    let mut siblings = Graph::new();
    let mut causes: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (user, used) in graph.iter().flat_map(|(user, all)| all.iter().map(move |used| (user, used))) {
        let (from, to) = (sibling_of(user, used), sibling_of(used, user));
        causes.entry(format!("{from} -> {to}")).or_default().push(format!("{user} -> {used}"));
        siblings.entry(to.clone()).or_default();
        siblings.entry(from).or_default().insert(to);
    }
    let imports = |edges: &Vec<String>| edges.iter().flat_map(|edge| causes[edge].clone()).collect();
    cycles(&siblings).iter().map(imports).collect()
}

/// The file or subfolder that holds `file`, within the deepest folder that also holds `other`.
fn sibling_of(file: &str, other: &str) -> String {
    let shared = file.split('/').zip(other.split('/')).take_while(|(a, b)| a == b).count();
    file.split('/').take(shared + 1).collect::<Vec<_>>().join("/")
}

fn graph_of(files: &[(&str, &str)]) -> Graph {
    graph(&files.iter().map(|&(file, code)| (file.to_owned(), code.to_owned())).collect::<Vec<_>>())
}

#[test]
fn a_cycle_is_seen_between_folders_whose_files_form_none() {
    let with = |member: &str| {
        graph_of(&[
            ("lib.rs", "mod game;"),
            ("game/mod.rs", "mod crowd; mod mode;"),
            ("game/crowd/mod.rs", "mod member; pub use member::Member;"),
            ("game/crowd/member.rs", member),
            ("game/mode/mod.rs", "mod grid; pub use grid::Grid; pub struct Mode(super::crowd::Member);"),
            ("game/mode/grid.rs", "pub struct Grid;"),
        ])
    };
    assert!(folder_cycles(&with("pub struct Member;")).is_empty());
    let both_ways =
        [["game/crowd/member.rs -> game/mode/grid.rs", "game/mode/mod.rs -> game/crowd/member.rs"]];
    for import in [
        "use crate::game::mode::Grid;",
        "pub use crate::game::mode::Grid;",
        "fn f() { let _ = vec![crate::game::mode::Grid]; }",
    ] {
        let graph = with(&format!("pub struct Member; {import}"));
        assert!(cycles(&graph).is_empty());
        assert_eq!(folder_cycles(&graph), both_ways, "{import}");
    }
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
        cycles(&graph_of(&files))
    };
    let both_ways = [["m/a.rs -> m/b.rs", "m/b.rs -> m/a.rs"]];
    assert!(found("pub struct B; #[cfg(test)] use super::A;").is_empty());
    assert_eq!(found("pub struct B; fn f(_: crate::m::A) {}"), both_ways);
    assert_eq!(found("use super::{a::{self}}; pub struct B(Box<a::A>);"), both_ways);

    let split = [("lib.rs", ""), ("a.rs", "pub struct A;"), ("b.rs", "use crate::a::A; impl A {}")];
    assert_eq!(cycles(&graph_of(&split)), [["a.rs -> b.rs", "b.rs -> a.rs"]]);
}

//! The connected components of a mesh.

/// For each of `count` vertices, the lowest vertex that faces connect it to.
pub fn connected_components(count: usize, faces: impl IntoIterator<Item = [u32; 3]>) -> Vec<u32> {
    let mut sets = DisjointSets((0..count as u32).collect());
    for [a, b, c] in faces {
        sets.join(a, b);
        sets.join(a, c);
    }
    (0..count as u32).map(|vertex| sets.root(vertex)).collect()
}

/// Union-find with path halving. A set's root is its lowest member.
struct DisjointSets(Vec<u32>);

impl DisjointSets {
    fn root(&mut self, mut item: u32) -> u32 {
        while self.0[item as usize] != item {
            self.0[item as usize] = self.0[self.0[item as usize] as usize];
            item = self.0[item as usize];
        }
        item
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}

// Generics, traits, closures and the standard library's containers.
use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;

fn tally<K: std::hash::Hash + Eq>(keys: impl Iterator<Item = K>) -> HashMap<K, usize> {
    let mut counts = HashMap::new();
    keys.for_each(|key| *counts.entry(key).or_default() += 1);
    counts
}

#[inline(never)]
fn show<K: Display>(rows: &BTreeMap<usize, K>, scale: fn(usize) -> f64) {
    for (count, key) in rows {
        println!("{key} {}", scale(*count));
    }
}

fn main() {
    let words = (0..1_000_000u64).map(|n| (n * n % 1009).to_string());
    let rows = tally(words).into_iter().map(|(word, count)| (count, word)).collect();
    show(&rows, |count| count as f64 / 1e6);
}

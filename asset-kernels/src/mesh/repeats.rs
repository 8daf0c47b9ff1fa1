//! Finds the equal rows of a table, on all cores and without copying it.

use std::hash::BuildHasher;
use std::ops::Range;

use bytemuck::{Pod, cast_slice};
use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};
use rayon::prelude::*;

use super::vertices::GRAIN;

/// Some words of every row.
pub(super) struct Column<'a> {
    words: &'a [u32],
    width: usize,
    /// What to add to each word, as an `f32`, before it is compared.
    rounding: Option<f32>,
}

impl<'a> Column<'a> {
    pub fn of_width<T: Pod>(values: &'a [T], width: usize) -> Self {
        Self { words: cast_slice(values), width, rounding: None }
    }

    pub fn exact<T: Pod>(rows: &'a [T]) -> Self {
        Self::of_width(rows, size_of::<T>() / size_of::<u32>())
    }

    pub fn rounded<T: Pod>(rows: &'a [T], by: f32) -> Self {
        Self { rounding: Some(by), ..Self::exact(rows) }
    }

    fn words(&self, rows: Range<usize>) -> &[u32] {
        &self.words[rows.start * self.width..rows.end * self.width]
    }

    fn round(&self, word: u32) -> u32 {
        self.rounding.map_or(word, |by| (f32::from_bits(word) + by).to_bits())
    }

    fn agrees(&self, rows: [usize; 2]) -> bool {
        let [a, b] = rows.map(|row| self.words(row..row + 1));
        a.iter().zip(b).all(|(&a, &b)| self.round(a) == self.round(b))
    }
}

/// A row's number, and the hash of its words.
#[derive(Clone, Copy)]
struct Row {
    number: u32,
    hash: u32,
}

/// For each row, the first that equals it.
pub(super) fn firsts(columns: &[Column], rows: usize) -> Vec<u32> {
    /// Rows are dealt into piles by their hash, so that each pile's table fits a core's cache.
    const MAX_PILES: usize = 64;

    let hasher = DefaultHashBuilder::default();
    let piles = rows.div_ceil(GRAIN).min(MAX_PILES);
    let dealt = (0..rows).into_par_iter().step_by(GRAIN).map(|start| {
        let mut dealt = vec![Vec::new(); piles];
        for row in hashed(columns, start..rows.min(start + GRAIN), &hasher) {
            dealt[(row.hash % piles as u32) as usize].push(row);
        }
        dealt
    });
    let dealt: Vec<Vec<Vec<Row>>> = dealt.collect();

    let repeats = (0..piles).into_par_iter().map(|pile| {
        let (mut seen, mut repeats) = (HashTable::with_capacity(rows / piles), Vec::new());
        let hash_of = |row: &Row| hasher.hash_one(row.hash);
        for &row in dealt.iter().flat_map(|piles| &piles[pile]) {
            let equals = |other: &Row| {
                let pair = [row.number as usize, other.number as usize];
                row.hash == other.hash && columns.iter().all(|column| column.agrees(pair))
            };
            match seen.entry(hash_of(&row), equals, hash_of) {
                Entry::Occupied(first) => repeats.push((row.number, first.get().number)),
                Entry::Vacant(place) => _ = place.insert(row),
            }
        }
        repeats
    });
    let repeats: Vec<Vec<(u32, u32)>> = repeats.collect();
    drop(dealt);

    let mut firsts: Vec<u32> = (0..rows as u32).collect();
    repeats.into_iter().flatten().for_each(|(row, first)| firsts[row as usize] = first);
    firsts
}

fn hashed(columns: &[Column], range: Range<usize>, hasher: &DefaultHashBuilder) -> Vec<Row> {
    let mut rows: Vec<_> = range.clone().map(|it| Row { number: it as u32, hash: 0 }).collect();
    for column in columns {
        let add = |hash, &word| hasher.hash_one((hash, column.round(word))) as u32;
        for (row, words) in rows.iter_mut().zip(column.words(range.clone()).chunks(column.width)) {
            row.hash = words.iter().fold(row.hash, add);
        }
    }
    rows
}

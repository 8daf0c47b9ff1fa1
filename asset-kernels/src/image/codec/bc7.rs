//! BC7, by Binomial's bc7e.
//!
//! bc7e's presets try the same modes on every block, though most blocks gain nothing from most
//! modes. So the default quality encodes all blocks in the cheapest mode, and then offers the other
//! modes to the worst blocks first, each for as long as it pays.

use std::hash::BuildHasher;

use ctt_bc7enc_rdo as bc7e;
use ctt_bc7enc_rdo::bindings::bc7e_compress_block_params as Params;
use hashbrown::{DefaultHashBuilder, HashTable};

use super::{Band, Quality};

/// The sixteen texels of a block, in rows.
type Tile = [u32; 16];
type Block = [u64; 2];

/// Some modes to try on blocks that are already encoded.
struct Retry {
    opaque_modes: &'static [usize],
    translucent_mode: usize,
    /// The share of the mean error that a block must gain, on average, for the retry to go on. It
    /// grows with the modes' cost. These keep the test corpus within 0.2 dB of bc7e's `veryfast`.
    least_gain: f64,
}

const FIRST_MODE: usize = 6;
const RETRIES: [Retry; 3] = [
    Retry { opaque_modes: &[1, 3], translucent_mode: 7, least_gain: 0.13 },
    Retry { opaque_modes: &[4], translucent_mode: 4, least_gain: 0.14 },
    Retry { opaque_modes: &[0], translucent_mode: 5, least_gain: 0.1 },
];

/// The blocks that are retried between two looks at the gain: several times the widest SIMD lanes.
const BATCH: usize = 64;

/// The first call into the library, whichever it is, builds its tables.
pub(super) fn prepare() {
    let _ = bc7e::params_init_ultrafast(false);
}

pub(super) fn encode(quality: Quality, band: Band<'_, u8>, out: &mut [u8]) {
    let Tiles { tiles, repeats, order } = Tiles::of(&band);
    let first = match quality {
        Quality::Fast => bc7e::params_init_ultrafast(false),
        Quality::Default => only(&[FIRST_MODE], FIRST_MODE),
        Quality::Best => bc7e::params_init_slow(false),
    };
    let mut blocks = compress(&tiles, &first);
    if quality == Quality::Default {
        let errors = (0..tiles.len()).map(|at| error(&tiles[at], &blocks[at]) * repeats[at]);
        let errors = errors.collect();
        let mut draft = Draft { tiles: &tiles, repeats: &repeats, blocks: &mut blocks, errors };
        RETRIES.iter().for_each(|retry| draft.improve(retry));
    }

    for (slot, at) in out.as_chunks_mut::<16>().0.iter_mut().zip(order) {
        *slot = bytemuck::cast(blocks[at]);
    }
}

/// The distinct tiles of a band. Flat and smooth pictures repeat many.
struct Tiles {
    tiles: Vec<Tile>,
    /// How often each occurs.
    repeats: Vec<u64>,
    /// Which one lies at each place.
    order: Vec<usize>,
}

impl Tiles {
    fn of(band: &Band<'_, u8>) -> Self {
        let (across, count) = (band.width as usize / 4, band.texels.len() / 16);
        let (mut tiles, mut order) = (Vec::<Tile>::with_capacity(count), Vec::with_capacity(count));
        let (mut seen, hasher) = (HashTable::with_capacity(count), DefaultHashBuilder::default());
        // A tuple's hashing is inlined, and an array's is not.
        let hash = |tile: Tile| {
            hasher.hash_one(<(u128, u128, u128, u128)>::from(bytemuck::cast::<_, [u128; 4]>(tile)))
        };
        for lines in band.texels.as_chunks::<4>().0.chunks_exact(4 * across) {
            for x in 0..across {
                let tile: Tile = bytemuck::cast([0, 1, 2, 3].map(|y| lines[y * across + x]));
                let hash_of = |&at: &usize| hash(tiles[at]);
                let entry = seen.entry(hash(tile), |&at| tiles[at] == tile, hash_of);
                let at = *entry.or_insert(tiles.len()).get();
                if at == tiles.len() {
                    tiles.push(tile);
                }
                order.push(at);
            }
        }
        let mut repeats = vec![0; tiles.len()];
        order.iter().for_each(|&at| repeats[at] += 1);
        Self { tiles, repeats, order }
    }
}

/// A band's blocks, while they may still be replaced.
struct Draft<'a> {
    tiles: &'a [Tile],
    repeats: &'a [u64],
    blocks: &'a mut [Block],
    /// Of all the repeats of each block.
    errors: Vec<u64>,
}

impl Draft<'_> {
    fn improve(&mut self, retry: &Retry) {
        let params = only(retry.opaque_modes, retry.translucent_mode);
        let count = self.repeats.iter().sum::<u64>() as f64;
        let mut total: u64 = self.errors.iter().sum();
        // One word sorts faster than a pair. A band has far fewer than 2^16 blocks.
        let flawed = (0..).zip(&self.errors).filter(|(_, error)| **error > 0);
        let mut worst_first: Vec<u64> =
            flawed.map(|(at, error)| !error << u16::BITS | at).collect();
        worst_first.sort_unstable_by_key(|&word| word);

        for batch in worst_first.chunks(BATCH) {
            let places = batch.iter().map(|&word| usize::from(word as u16));
            let tiles: Vec<Tile> = places.clone().map(|at| self.tiles[at]).collect();
            let candidates = places.zip(compress(&tiles, &params));
            let gain: u64 = candidates.map(|(at, block)| self.offer(at, block)).sum();
            total -= gain;
            if (gain as f64 / batch.len() as f64) < retry.least_gain * total as f64 / count {
                break;
            }
        }
    }

    /// Takes `block` if it is better, and tells by how much.
    fn offer(&mut self, at: usize, block: Block) -> u64 {
        let error = error(&self.tiles[at], &block) * self.repeats[at];
        let gain = self.errors[at].saturating_sub(error);
        if gain > 0 {
            (self.blocks[at], self.errors[at]) = (block, error);
        }
        gain
    }
}

fn only(opaque_modes: &[usize], translucent_mode: usize) -> Params {
    let mut params = bc7e::params_init_veryfast(false);
    params.m_mode6_only = opaque_modes == [6];
    params.m_opaque_settings.m_use_mode = std::array::from_fn(|mode| opaque_modes.contains(&mode));
    let translucent = &mut params.m_alpha_settings;
    translucent.m_use_mode4 = translucent_mode == 4;
    translucent.m_use_mode5 = translucent_mode == 5;
    translucent.m_use_mode6 = translucent_mode == 6;
    translucent.m_use_mode7 = translucent_mode == 7;
    // The later partitions are seldom the best, and estimating them takes much of mode 7's time.
    params.m_max_partitions_mode[7] = 35;
    params
}

fn compress(tiles: &[Tile], params: &Params) -> Vec<Block> {
    let mut blocks = vec![Block::default(); tiles.len()];
    bc7e::compress_blocks(blocks.as_flattened_mut(), tiles.as_flattened(), params);
    blocks
}

/// The sum of squared differences. Like the encoder, it lets an opaque texel's alpha be 254.
fn error(tile: &Tile, block: &Block) -> u64 {
    const LOWEST_ALPHA_BIT: u32 = u32::from_ne_bytes([0, 0, 0, 1]);
    const OPAQUE: u32 = u32::from_ne_bytes([0, 0, 0, 255]);

    let mut decoded = decode(block);
    if tile.iter().fold(OPAQUE, |all, texel| all & texel) == OPAQUE {
        decoded.iter_mut().for_each(|texel| *texel |= LOWEST_ALPHA_BIT);
    }
    let [wanted, got]: [[u8; 64]; 2] = bytemuck::cast([*tile, decoded]);
    let mut sum = 0;
    for at in 0..64 {
        let difference = wanted[at] as i32 - got[at] as i32;
        sum += difference * difference;
    }
    sum as u64
}

/// The library takes longer to decode a block than bc7e takes to encode one in mode 6. That mode is
/// the plainest, and every block starts in it, so it is decoded here.
fn decode(block: &Block) -> Tile {
    const ROUNDING: u64 = 32 * 0x0001_0001_0001_0001;
    const WEIGHTS: [u64; 16] = [0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64];

    let mut tile = Tile::default();
    let [head, tail] = block.map(u64::from_le);
    if head.trailing_zeros() != 6 {
        bcdec_rs::bc7(bytemuck::bytes_of(block), bytemuck::bytes_of_mut(&mut tile), 16);
        return tile;
    }
    // Each channel has seven bits for each end, and an end's channels share their lowest bit. Here
    // each channel gets 16 bits of one word, so that one product weighs all four.
    let end = |start: u32, lowest: u64| {
        let channel = |at: u32| ((head >> (start + 14 * at) & 127) << 1 | lowest) << (16 * at);
        channel(0) | channel(1) | channel(2) | channel(3)
    };
    let (first, second) = (end(7, head >> 63), end(14, tail & 1));
    // Each texel's index has four bits, but the first lacks its highest.
    let indices = tail & !15 | (tail & 15) >> 1;
    for (at, texel) in tile.iter_mut().enumerate() {
        let weight = WEIGHTS[(indices >> (4 * at) & 15) as usize];
        let [r, _, g, _, b, _, a, _] =
            ((first * (64 - weight) + second * weight + ROUNDING) >> 6).to_le_bytes();
        *texel = u32::from_ne_bytes([r, g, b, a]);
    }
    tile
}

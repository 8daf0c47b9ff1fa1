//! A product that the cooking process sent.

use std::io::{self, Read};

use bytemuck::{Pod, Zeroable};

use crate::entry::{Entry, Link};
use crate::wire::Revision;

/// It is freed once a newer one has arrived and the game has dropped its views.
pub(crate) struct Version {
    pub revision: Revision,
    pub settings: String,
    pub header: Aligned,
    pub bytes: Aligned,
    pub links: Vec<Link>,
}

/// Bytes that start at a multiple of [`Entry::ALIGN`], like those of a sealed build.
pub(crate) struct Aligned {
    blocks: Vec<Block>,
    size: usize,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
struct Block([u8; Entry::ALIGN]);

impl Aligned {
    pub fn read(mut input: impl Read, size: usize) -> io::Result<Self> {
        let blocks = bytemuck::try_zeroed_vec(size.div_ceil(Entry::ALIGN));
        let mut blocks = blocks.map_err(|()| io::ErrorKind::OutOfMemory)?;
        input.read_exact(&mut bytemuck::cast_slice_mut::<Block, u8>(&mut blocks)[..size])?;
        Ok(Self { blocks, size })
    }

    pub fn get(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.blocks)[..self.size]
    }
}

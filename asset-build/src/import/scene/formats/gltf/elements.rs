//! Arrays of numbers in any of glTF's encodings, and their conversion to ours.

use std::borrow::Cow;

use asset_kernels::mesh::mend;
use bytemuck::Pod;
use rayon::prelude::*;

use super::Budget;
use super::invalid;
use super::schema::Component;
use crate::diagnostic::Result;

/// How one element is stored.
#[derive(Clone, Copy)]
pub(super) struct Format {
    pub component: Component,
    /// Whether integers stand for fractions.
    pub normalized: bool,
    /// The number of components, which is never zero.
    pub width: usize,
}

impl Format {
    pub fn size(self) -> usize {
        self.width
            * match self.component {
                Component::I8 | Component::U8 => 1,
                Component::I16 | Component::U16 => 2,
                Component::U32 | Component::F32 => 4,
            }
    }
}

/// Elements that are known to lie within their bytes.
pub(super) struct Elements<'a> {
    /// From the start of the first element to the end of the last.
    bytes: Cow<'a, [u8]>,
    stride: usize,
    count: usize,
    format: Format,
    budget: &'a Budget,
}

impl<'a> Elements<'a> {
    /// The elements at the start of `bytes`. A stride of zero means that they are tightly packed.
    pub fn new(
        bytes: &'a [u8],
        stride: usize,
        count: usize,
        format: Format,
        budget: &'a Budget,
    ) -> Result<Self> {
        let size = format.size();
        let stride = if stride == 0 { size } else { stride };
        if stride < size {
            return Err(invalid(format!("its elements of {size} bytes are {stride} bytes apart")));
        }
        let end =
            count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = bytes.get(..end).ok_or_else(|| {
            invalid(format!("its {count} elements do not fit in {} bytes", bytes.len()))
        })?;
        Ok(Self { bytes: bytes.into(), stride, count, format, budget })
    }

    pub fn zeros(count: usize, format: Format, budget: &'a Budget) -> Result<Self> {
        let stride = format.size();
        budget.spend(count, stride)?;
        Ok(Self { bytes: vec![0; count * stride].into(), stride, count, format, budget })
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn width(&self) -> usize {
        self.format.width
    }

    /// A copy of the elements at these positions.
    pub fn select<'b>(&self, positions: &[u32], budget: &'b Budget) -> Result<Elements<'b>> {
        let mut selected = Elements::zeros(positions.len(), self.format, budget)?;
        let size = self.format.size();
        for (to, &position) in selected.bytes.to_mut().chunks_exact_mut(size).zip(positions) {
            to.copy_from_slice(&self.bytes[self.range(position)?]);
        }
        Ok(selected)
    }

    /// Overwrites the elements at `positions` with `values`, which have the same format.
    pub fn replace(&mut self, positions: &[u32], values: &Elements) -> Result<()> {
        if let Cow::Borrowed(bytes) = self.bytes {
            self.budget.spend(bytes.len(), 1)?;
        }
        for (&position, value) in positions.iter().zip(values.rows()) {
            let range = self.range(position)?;
            self.bytes.to_mut()[range].copy_from_slice(value);
        }
        Ok(())
    }

    /// The elements as indices.
    pub fn indices(&self) -> Result<Vec<u32>> {
        self.expect_width(1)?;
        let mut indices: Vec<u32> = self.allocate(self.count)?;
        match self.format.component {
            Component::U8 => self.convert(&mut indices, |[byte]| byte.into()),
            Component::U16 => self.convert(&mut indices, |bytes| u16::from_le_bytes(bytes).into()),
            Component::U32 if self.is_native() => self.copy_to(&mut indices),
            Component::U32 => self.convert(&mut indices, u32::from_le_bytes),
            _ => return Err(invalid("its indices are not unsigned integers")),
        }
        Ok(indices)
    }

    /// The elements as a `T` that is made of one `f32` for each component. All must be finite.
    pub fn vectors<T: Pod>(&self) -> Result<Vec<T>> {
        self.expect_width(size_of::<T>() / size_of::<f32>())?;
        let mut vectors = self.allocate(self.count)?;
        if !self.decode(bytemuck::cast_slice_mut(&mut vectors)) {
            return Err(invalid("it holds a number that is infinite or NaN"));
        }
        Ok(vectors)
    }

    /// Like [`Self::vectors`], with zero for each number that is not finite.
    pub fn mended_vectors<T: Pod>(&self) -> Result<Vec<T>> {
        self.expect_width(size_of::<T>() / size_of::<f32>())?;
        let mut vectors = self.allocate(self.count)?;
        self.decode(bytemuck::cast_slice_mut(&mut vectors));
        Ok(vectors)
    }

    /// Every component in order, with zero for each that is not finite.
    pub fn components(&self) -> Result<Vec<f32>> {
        let mut components = self.allocate(self.count * self.width())?;
        self.decode(&mut components);
        Ok(components)
    }

    /// Writes every component. Returns false if any was not finite, and so became zero.
    fn decode(&self, out: &mut [f32]) -> bool {
        // A signed fraction has two codes for -1.
        let fraction = |integer: f32, one: f32| {
            if self.format.normalized { (integer / one).max(-1.0) } else { integer }
        };
        match self.format.component {
            Component::I8 => self.convert(out, |b| fraction(i8::from_le_bytes(b).into(), 127.0)),
            Component::U8 => self.convert(out, |b| fraction(u8::from_le_bytes(b).into(), 255.0)),
            Component::I16 => {
                self.convert(out, |b| fraction(i16::from_le_bytes(b).into(), 32767.0))
            }
            Component::U16 => {
                self.convert(out, |b| fraction(u16::from_le_bytes(b).into(), 65535.0))
            }
            Component::U32 => self.convert(out, |b| u32::from_le_bytes(b) as f32),
            Component::F32 if self.is_native() => self.copy_to(out),
            Component::F32 => self.convert(out, f32::from_le_bytes),
        }
        let finite = mend::all_finite(out);
        if !finite {
            out.iter_mut().filter(|number| !number.is_finite()).for_each(|number| *number = 0.0);
        }
        finite
    }

    /// Converts each component of `N` bytes.
    fn convert<T, const N: usize>(&self, out: &mut [T], convert: impl Fn([u8; N]) -> T) {
        let run = |out: &mut [T], bytes: &[u8]| {
            out.iter_mut().zip(bytes.as_chunks().0).for_each(|(to, &from)| *to = convert(from));
        };
        if self.stride == self.format.size() {
            run(out, &self.bytes);
        } else {
            out.chunks_exact_mut(self.width()).zip(self.rows()).for_each(|(to, row)| run(to, row));
        }
    }

    /// Whether the bytes are already an array of this machine's numbers.
    fn is_native(&self) -> bool {
        cfg!(target_endian = "little") && self.stride == self.format.size()
    }

    /// Most of the time goes on the first touch of each page of `out`, which threads can share.
    fn copy_to<T: Pod>(&self, out: &mut [T]) {
        const PIECE: usize = 2 << 20;
        let pieces = bytemuck::cast_slice_mut(out).par_chunks_mut(PIECE);
        pieces.zip(self.bytes.par_chunks(PIECE)).for_each(|(to, from)| to.copy_from_slice(from));
    }

    fn allocate<T: Pod>(&self, count: usize) -> Result<Vec<T>> {
        self.budget.spend(count, size_of::<T>())?;
        Ok(bytemuck::zeroed_vec(count))
    }

    fn rows(&self) -> impl Iterator<Item = &[u8]> {
        let size = self.format.size();
        self.bytes.chunks(self.stride).map(move |row| &row[..size])
    }

    /// The bytes of the element at `position`.
    fn range(&self, position: u32) -> Result<std::ops::Range<usize>> {
        if position as usize >= self.count {
            return Err(invalid(format!("index {position} is past its {} elements", self.count)));
        }
        let start = position as usize * self.stride;
        Ok(start..start + self.format.size())
    }

    fn expect_width(&self, expected: usize) -> Result<()> {
        match self.width() {
            width if width == expected => Ok(()),
            width => Err(invalid(format!("its elements have {width} numbers, not {expected}"))),
        }
    }
}

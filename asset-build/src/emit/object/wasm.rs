//! WebAssembly object files, which neither `object` nor `wasm-encoder` can write with relocations.
//!
//! The format is in `Linking.md` of the WebAssembly tool conventions.

use std::collections::{BTreeMap, HashMap};

use asset_runtime::internal::Entry;

use super::Pointer;

const HEADER: &[u8] = b"\0asm\x01\0\0\0";
const CUSTOM_SECTION: u8 = 0;
const DATA_SECTION: u8 = 11;
/// In memory 0, at `i32.const 0`. The linker chooses the real place.
const ACTIVE_SEGMENT: [u8; 4] = [0, 0x41, 0, 0x0b];

const LINKING_VERSION: usize = 2;
const SEGMENT_INFO: u8 = 5;
const SYMBOL_TABLE: u8 = 8;
const DATA_SYMBOL: usize = 1;
const HIDDEN: usize = 0x04;
const UNDEFINED: usize = 0x10;
const MEMORY_ADDRESS_I32: usize = 5;

/// Each definition is a data segment of its own.
#[derive(Default)]
pub(crate) struct ObjectFile {
    segments: Encoder,
    /// The symbol and the size of each segment.
    defined: Vec<(usize, usize)>,
    symbols: HashMap<String, usize>,
    /// The symbol and the addend, by the offset in `segments`.
    relocations: BTreeMap<usize, [usize; 2]>,
}

impl ObjectFile {
    pub(super) fn define(&mut self, name: &str, bytes: &[u8], pointers: &[Pointer]) {
        let symbol = self.symbol(name);
        self.defined.push((symbol, bytes.len()));
        self.segments.raw(&ACTIVE_SEGMENT).sized(bytes);
        let start = self.segments.0.len() - bytes.len();
        for pointer in pointers {
            let symbol = self.symbol(pointer.symbol);
            self.relocations.insert(start + pointer.offset, [symbol, pointer.addend]);
        }
    }

    pub(super) fn finish(self) -> Vec<u8> {
        let mut data = Encoder::default();
        let first_segment = data.numbers([self.defined.len()]).0.len();
        data.raw(&self.segments.0);

        // These apply to section 0, which is the data.
        let mut relocations = Encoder::default();
        relocations.sized(b"reloc.DATA").numbers([0, self.relocations.len()]);
        for (offset, &[symbol, addend]) in &self.relocations {
            relocations.numbers([MEMORY_ADDRESS_I32, first_segment + offset, symbol, addend]);
        }

        let mut file = Encoder(HEADER.into());
        file.section(DATA_SECTION, &data)
            .section(CUSTOM_SECTION, &self.linking())
            .section(CUSTOM_SECTION, &relocations);
        file.0
    }

    fn symbol(&mut self, name: &str) -> usize {
        let next = self.symbols.len();
        *self.symbols.entry(name.into()).or_insert(next)
    }

    fn linking(&self) -> Encoder {
        let mut symbols = vec![("", None); self.symbols.len()];
        self.symbols.iter().for_each(|(name, &index)| symbols[index].0 = name);

        let mut segments = Encoder::default();
        segments.numbers([self.defined.len()]);
        for (segment, &(symbol, size)) in self.defined.iter().enumerate() {
            let (name, place) = &mut symbols[symbol];
            *place = Some([segment, 0, size]);
            let (alignment, flags) = (Entry::ALIGN.ilog2() as usize, 0);
            segments.sized(format!(".rodata.{name}").as_bytes()).numbers([alignment, flags]);
        }

        let mut table = Encoder::default();
        table.numbers([symbols.len()]);
        for (name, place) in symbols {
            let flags = if place.is_some() { HIDDEN } else { UNDEFINED };
            table.numbers([DATA_SYMBOL, flags]).sized(name.as_bytes());
            table.numbers(place.into_iter().flatten());
        }

        let mut linking = Encoder::default();
        linking.sized(b"linking").numbers([LINKING_VERSION]);
        linking.section(SYMBOL_TABLE, &table).section(SEGMENT_INFO, &segments);
        linking
    }
}

#[derive(Default)]
struct Encoder(Vec<u8>);

impl Encoder {
    fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    /// LEB128 with a clear sign bit, which reads the same as a signed and as an unsigned number.
    fn numbers(&mut self, numbers: impl IntoIterator<Item = usize>) -> &mut Self {
        for mut number in numbers {
            while number >= 0x40 {
                self.0.push(number as u8 | 0x80);
                number >>= 7;
            }
            self.0.push(number as u8);
        }
        self
    }

    fn sized(&mut self, bytes: &[u8]) -> &mut Self {
        self.numbers([bytes.len()]).raw(bytes)
    }

    fn section(&mut self, id: u8, content: &Self) -> &mut Self {
        self.raw(&[id]).sized(&content.0)
    }
}

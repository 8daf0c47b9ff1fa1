//! ELF, COFF and Mach-O object files.

use ar_archive_writer::ArchiveKind;
use asset_runtime::internal::Entry;
use object::write::{
    MachOBuildVersion, Object, Relocation, SectionId, StandardSection, Symbol, SymbolId,
    SymbolSection,
};
use object::{
    Architecture, BinaryFormat, ComdatKind, Endianness, FileFlags, RelocationEncoding,
    RelocationFlags, RelocationKind, SectionKind, SymbolFlags, SymbolKind, SymbolScope, elf, macho,
};

use super::Pointer;
use crate::diagnostic::Result;
use crate::target::{System, Target};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Format {
    binary: BinaryFormat,
    architecture: Architecture,
    /// Apple's linker wants to be told.
    apple_platform: macho::Platform,
}

impl Format {
    pub fn of(target: &Target) -> Option<Self> {
        let big_endian = target
            .triple
            .split('-')
            .next()
            .is_some_and(|arch| arch.contains("eb") || arch.ends_with("_be"));
        let narrow_pointers =
            ["x32", "ilp32", "arm64_32"].iter().any(|abi| target.triple.contains(abi));
        let architecture = match target.arch() {
            _ if big_endian || narrow_pointers => return None,
            "x86_64" => Architecture::X86_64,
            "x86" => Architecture::I386,
            "aarch64" if !target.triple.starts_with("arm64e") => Architecture::Aarch64,
            "arm" => Architecture::Arm,
            _ => return None,
        };
        let simulator = target.triple.ends_with("-sim") || architecture == Architecture::X86_64;
        let (binary, apple_platform) = match (target.system(), target.os()) {
            (System::Windows, _) if architecture != Architecture::Arm => {
                (BinaryFormat::Coff, macho::PLATFORM_UNKNOWN)
            }
            (System::MacOs, _) => (BinaryFormat::MachO, macho::PLATFORM_MACOS),
            (_, "ios") if target.triple.ends_with("-macabi") => {
                (BinaryFormat::MachO, macho::PLATFORM_MACCATALYST)
            }
            (_, "ios") if simulator => (BinaryFormat::MachO, macho::PLATFORM_IOSSIMULATOR),
            (_, "ios") => (BinaryFormat::MachO, macho::PLATFORM_IOS),
            (_, "linux" | "android" | "freebsd" | "netbsd" | "openbsd") => {
                (BinaryFormat::Elf, macho::PLATFORM_UNKNOWN)
            }
            _ => return None,
        };
        Some(Self { binary, architecture, apple_platform })
    }

    pub fn pointer_size(self) -> usize {
        if matches!(self.architecture, Architecture::I386 | Architecture::Arm) { 4 } else { 8 }
    }

    pub fn archive_kind(self) -> ArchiveKind {
        match self.binary {
            BinaryFormat::Coff => ArchiveKind::Coff,
            BinaryFormat::MachO => ArchiveKind::Darwin,
            _ => ArchiveKind::Gnu,
        }
    }
}

/// Each definition is a section of its own, or on Apple's systems an atom.
pub(crate) struct ObjectFile {
    object: Object<'static>,
    format: Format,
}

impl ObjectFile {
    pub fn new(format: Format) -> Self {
        let mut object = Object::new(format.binary, format.architecture, Endianness::Little);
        object.set_subsections_via_symbols();
        match format.binary {
            BinaryFormat::Elf => {
                // Without this note, GNU linkers make the game's stack executable.
                object.add_section(Vec::new(), b".note.GNU-stack".into(), SectionKind::Other);
                if format.architecture == Architecture::Arm {
                    object.flags = FileFlags::Elf {
                        os_abi: elf::ELFOSABI_NONE,
                        abi_version: 0,
                        e_flags: elf::EF_ARM_EABI_VER5,
                    };
                }
            }
            BinaryFormat::MachO => {
                let mut version = MachOBuildVersion::default();
                version.platform = format.apple_platform;
                object.set_macho_build_version(version);
            }
            // Says that there is no unsafe exception handler, which 32-bit Windows asks.
            _ => {
                let mangling = object.mangling();
                object.set_mangling(object::write::Mangling::None);
                let (scope, section) = (SymbolScope::Compilation, SymbolSection::Absolute);
                object.add_symbol(Symbol { value: 1, scope, section, ..undefined("@feat.00") });
                object.set_mangling(mangling);
            }
        }
        Self { object, format }
    }

    pub(super) fn define(&mut self, name: &str, bytes: &[u8], pointers: &[Pointer]) -> Result<()> {
        let section = self.section(name, !pointers.is_empty());
        let symbol = self.symbol(name);
        let start = self.object.add_symbol_data(symbol, section, bytes, Entry::ALIGN as u64);
        if self.format.binary == BinaryFormat::Coff {
            // Microsoft's linker drops only sections that are marked so.
            self.object.add_comdat(object::write::Comdat {
                kind: ComdatKind::NoDuplicates,
                symbol,
                sections: vec![section],
            });
        }
        let flags = RelocationFlags::Generic {
            kind: RelocationKind::Absolute,
            encoding: RelocationEncoding::Generic,
            size: 8 * self.format.pointer_size() as u8,
        };
        for pointer in pointers {
            let (offset, symbol) = (start + pointer.offset as u64, self.symbol(pointer.symbol));
            self.object.add_relocation(
                section,
                Relocation { offset, symbol, addend: pointer.addend as i64, flags },
            )?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        Ok(self.object.write()?)
    }

    fn section(&mut self, name: &str, has_pointers: bool) -> SectionId {
        let kind = if has_pointers {
            StandardSection::ReadOnlyDataWithRel
        } else {
            StandardSection::ReadOnlyData
        };
        let section = self.object.add_subsection(kind, name.as_bytes());
        if self.format.binary == BinaryFormat::Coff {
            self.object.section_symbol(section);
        }
        section
    }

    fn symbol(&mut self, name: &str) -> SymbolId {
        self.object
            .symbol_id(name.as_bytes())
            .unwrap_or_else(|| self.object.add_symbol(undefined(name)))
    }
}

fn undefined(name: &str) -> Symbol {
    Symbol {
        name: name.into(),
        value: 0,
        size: 0,
        kind: SymbolKind::Data,
        scope: SymbolScope::Linkage,
        weak: false,
        section: SymbolSection::Undefined,
        flags: SymbolFlags::None,
    }
}

//! Checks that another language lays a shader's buffers out as the shader itself does.
//!
//! SPIR-V states every offset. WGSL text and GLSL leave them to rules: "Memory Layout" in the WGSL
//! specification, and "Standard Uniform Block Layout" in OpenGL's.

use std::collections::HashMap;

use naga::{AddressSpace, ArraySize, Handle, Span, Type, TypeInner, VectorSize};

use super::source::Program;
use crate::diagnostic::{Diagnostic, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rules {
    /// WGSL with no `@size` or `@align`, which naga does not write.
    Wgsl,
    /// `std140` for uniforms, and `std430` for storage.
    OpenGl,
}

pub(super) fn check(program: &Program, rules: Rules) -> Result<()> {
    let mut checked = HashMap::new();
    for (handle, global) in program.module.global_variables.iter() {
        let min_align = match global.space {
            AddressSpace::Uniform if rules == Rules::OpenGl => 16,
            AddressSpace::Uniform | AddressSpace::Storage { .. } => 1,
            AddressSpace::Immediate if rules == Rules::Wgsl => 1,
            _ => continue,
        };
        let place = Place {
            name: global.name.as_deref().unwrap_or_default(),
            span: program.module.global_variables.get_span(handle),
        };
        Checker { program, rules, min_align, checked: &mut checked }.measure(global.ty, place)?;
    }
    Ok(())
}

/// In bytes.
#[derive(Clone, Copy)]
struct Extent {
    size: u64,
    align: u64,
}

/// The variable or member that an error blames.
#[derive(Clone, Copy)]
struct Place<'a> {
    name: &'a str,
    span: Span,
}

struct Checker<'a> {
    program: &'a Program,
    rules: Rules,
    /// What matrix columns, array elements and structs are aligned to at least.
    min_align: u64,
    checked: &'a mut HashMap<(Handle<Type>, u64), Extent>,
}

impl Checker<'_> {
    fn measure(&mut self, ty: Handle<Type>, place: Place) -> Result<Extent> {
        if let Some(&extent) = self.checked.get(&(ty, self.min_align)) {
            return Ok(extent);
        }
        let types = &self.program.module.types;
        let extent = match types[ty].inner {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => {
                Extent { size: scalar.width.into(), align: scalar.width.into() }
            }
            TypeInner::Vector { size, scalar } => vector(size, scalar.width),
            TypeInner::Matrix { columns, rows, scalar } => {
                let column = vector(rows, scalar.width);
                let align = column.align.max(self.min_align);
                self.expect(place, "the step between the columns of", column.align, align)?;
                Extent { size: align * columns as u64, align }
            }
            TypeInner::Array { base, size, stride } => {
                let element = self.measure(base, place)?;
                let align = element.align.max(self.min_align);
                let step = element.size.next_multiple_of(align);
                self.expect(place, "the step between the elements of", stride.into(), step)?;
                let length = if let ArraySize::Constant(length) = size { length.get() } else { 1 };
                Extent { size: step * u64::from(length), align }
            }
            TypeInner::Struct { ref members, .. } => {
                let span = Some(types.get_span(ty)).filter(Span::is_defined).unwrap_or(place.span);
                let (mut end, mut align) = (0_u64, self.min_align);
                for member in members {
                    let place = Place { name: member.name.as_deref().unwrap_or_default(), span };
                    let extent = self.measure(member.ty, place)?;
                    let offset = end.next_multiple_of(extent.align);
                    self.expect(place, "the offset of", member.offset.into(), offset)?;
                    (end, align) = (offset + extent.size, align.max(extent.align));
                }
                Extent { size: end.next_multiple_of(align), align }
            }
            TypeInner::BindingArray { base, .. } => self.measure(base, place)?,
            _ => Extent { size: 0, align: 1 },
        };
        self.checked.insert((ty, self.min_align), extent);
        Ok(extent)
    }

    fn expect(
        &self,
        place: Place,
        what: &str,
        declared: u64,
        by_rules: u64,
    ) -> Result<(), Diagnostic> {
        if declared == by_rules {
            return Ok(());
        }
        let (language, way_out) = match self.rules {
            Rules::Wgsl => ("WGSL", "set `language` to `spirv` or `glsl` if you do not use wgpu"),
            Rules::OpenGl => {
                ("OpenGL", "set `language` to `wgsl` or `spirv` if you never run on it")
            }
        };
        let message = format!(
            "{what} `{}` is {declared} bytes here but {by_rules} in {language}, so one Rust struct \
             cannot serve both",
            place.name
        );
        let hint = format!("use four-component vectors and explicit padding members, or {way_out}");
        Err(self.program.source.error(place.span, &message).hint(hint))
    }
}

fn vector(components: VectorSize, width: u8) -> Extent {
    let size = components as u64 * u64::from(width);
    Extent { size, align: size.next_power_of_two() }
}

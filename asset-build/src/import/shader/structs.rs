//! Describes the structs in a shader's buffers, for declaring in Rust.

use std::collections::HashMap;

use naga::{AddressSpace, ArraySize, Handle, Scalar, ScalarKind, Type, TypeInner};

use super::source::Program;
use crate::import::gpu_struct::{GpuField, GpuStruct, GpuType};

pub(super) fn in_buffers(program: &Program) -> Vec<GpuStruct> {
    let mut describer = Describer { program, structs: Vec::new(), seen: HashMap::new() };
    for (_, global) in program.module.global_variables.iter() {
        if let AddressSpace::Uniform | AddressSpace::Storage { .. } | AddressSpace::Immediate =
            global.space
        {
            describer.describe(global.ty);
        }
    }
    describer.structs
}

/// A type, and its size in bytes.
type Measured = (GpuType, u32);

struct Describer<'a> {
    program: &'a Program,
    structs: Vec<GpuStruct>,
    seen: HashMap<Handle<Type>, Option<Measured>>,
}

impl Describer<'_> {
    /// `None` for a type of no fixed size, whose parts are described all the same.
    fn describe(&mut self, ty: Handle<Type>) -> Option<Measured> {
        if let Some(described) = self.seen.get(&ty) {
            return described.clone();
        }
        let described = self.describe_new(&self.program.module.types[ty]);
        self.seen.insert(ty, described.clone());
        described
    }

    fn describe_new(&mut self, ty: &Type) -> Option<Measured> {
        match ty.inner {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => Some(number(scalar)),
            TypeInner::Vector { size, scalar } => Some(array(number(scalar), size as u32)),
            TypeInner::Matrix { columns, rows, scalar } => {
                let column = array(number(scalar), (rows as u32).next_power_of_two());
                Some(array(column, columns as u32))
            }
            TypeInner::Array { base, size, stride } => {
                let element = self.describe(base)?;
                let ArraySize::Constant(length) = size else { return None };
                Some(array(self.widen(base, element, stride), length.get()))
            }
            TypeInner::BindingArray { base, .. } => self.describe(base).and(None),
            TypeInner::Struct { ref members, span: mut size } => {
                let mut fields = Vec::new();
                for member in members {
                    let (name, offset) = (member.name.clone().unwrap_or_default(), member.offset);
                    match self.describe(member.ty) {
                        Some((ty, size)) => fields.push(GpuField { name, offset, size, ty }),
                        None => size = offset,
                    }
                }
                fields.first()?;
                let name = self.program.source.written_name(ty.name.as_deref()?).into();
                self.structs.push(GpuStruct { name, size, fields });
                Some((GpuType::Struct(self.structs.len() - 1), size))
            }
            _ => None,
        }
    }

    /// Fills the step between an array's elements: a `vec3` gets a fourth component.
    fn widen(&self, ty: Handle<Type>, element: Measured, stride: u32) -> Measured {
        match self.program.module.types[ty].inner.scalar() {
            _ if element.1 == stride => element,
            Some(scalar) => array(number(scalar), stride / u32::from(scalar.width)),
            None => array((GpuType::Unsigned { bits: 8 }, 1), stride),
        }
    }
}

fn number(scalar: Scalar) -> Measured {
    let bits = scalar.width * 8;
    let ty = match scalar.kind {
        ScalarKind::Float | ScalarKind::AbstractFloat => GpuType::Float { bits },
        ScalarKind::Sint | ScalarKind::AbstractInt => GpuType::Signed { bits },
        ScalarKind::Uint | ScalarKind::Bool => GpuType::Unsigned { bits },
    };
    (ty, scalar.width.into())
}

fn array((element, size): Measured, length: u32) -> Measured {
    (GpuType::Array(Box::new(element), length), size * length)
}

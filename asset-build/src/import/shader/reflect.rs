//! Writes a shader's entry points and bindings into its product's header.

use asset_runtime::layout::model::Optional;
use asset_runtime::layout::shader::{Binding, EntryPoint, Header, Resource, VertexInput};
use asset_runtime::layout::{Span, Str, Writer};
use asset_runtime::{SampleType, ScalarType, ShaderLanguage, ShaderStage, ViewDimension};
use bytemuck::NoUninit;
use naga::common::wgsl::ToWgsl;
use naga::{
    AddressSpace, ArraySize, GlobalVariable, Handle, ImageClass, ImageDimension, ScalarKind,
    StorageAccess, TypeInner,
};

use super::output::{Output, with_default_overrides};
use super::slots::element_type;
use super::source::{Program, inputs};

pub(super) fn header(program: &Program, output: &Output, wgsl: &str) -> Vec<u8> {
    let module = &program.module;
    let mut reflector = Reflector { program, output, tables: Writer::default() };

    let entry_points = reflector.entry_points();
    let globals = || module.global_variables.iter();
    let mut bindings: Vec<Binding> =
        globals().filter_map(|(id, _)| reflector.binding(id)).collect();
    bindings.sort_by_key(|binding| (binding.group, binding.binding));
    let immediates = globals().filter(|(_, global)| global.space == AddressSpace::Immediate);
    let sizes = immediates.map(|(_, global)| module.types[global.ty].inner.size(module.to_ctx()));

    let header = Header {
        language: output.language,
        immediate_size: sizes.max().unwrap_or(0),
        entry_points: reflector.records(&entry_points),
        bindings: reflector.records(&bindings),
        wgsl: reflector.tables.text(if output.language == ShaderLanguage::Wgsl {
            ""
        } else {
            wgsl
        }),
    };
    reflector.tables.finish(&header).expect("a compilation has less memory than a block can hold")
}

struct Reflector<'a> {
    program: &'a Program,
    output: &'a Output,
    tables: Writer<Header>,
}

impl Reflector<'_> {
    fn records<T: NoUninit>(&mut self, records: &[T]) -> Span<u8> {
        self.tables.push(bytemuck::cast_slice(records))
    }

    fn entry_points(&mut self) -> Vec<EntryPoint> {
        let Self { program, output, .. } = *self;
        let resolved = with_default_overrides(program).ok();
        let entries = program.module.entry_points.iter().enumerate();
        let records = entries.map(|(index, entry)| EntryPoint {
            name: self.tables.text(&entry.name),
            name_in_code: self.tables.text(output.entry_names.get(index).unwrap_or(&entry.name)),
            code: self.tables.text(output.entry_texts.get(index).map_or("", String::as_str)),
            stage: stage(entry.stage),
            workgroup_size: match (&resolved, entry.workgroup_size_overrides) {
                (_, None) => entry.workgroup_size,
                (Some((module, _)), _) => module.entry_points[index].workgroup_size,
                (None, _) => [0; 3],
            },
            vertex_inputs: self.vertex_inputs(entry),
        });
        records.collect()
    }

    fn vertex_inputs(&mut self, entry: &naga::EntryPoint) -> Span<u8> {
        let types = &self.program.module.types;
        let values = inputs(types, entry).filter(|_| entry.stage == naga::ShaderStage::Vertex);
        let inputs = values.filter_map(|(name, ty, binding)| {
            let Some(naga::Binding::Location { location, .. }) = *binding else { return None };
            let (size, scalar) = types[ty].inner.vector_size_and_scalar()?;
            Some(VertexInput {
                name: self.tables.text(name.as_deref().unwrap_or_default()),
                location,
                scalar: scalar_type(scalar),
                components: size.map_or(1, |size| size as u32),
            })
        });
        let mut inputs: Vec<VertexInput> = inputs.collect();
        inputs.sort_by_key(|input| input.location);
        self.records(&inputs)
    }

    fn binding(&mut self, handle: Handle<GlobalVariable>) -> Option<Binding> {
        let Program { source, module, info, .. } = self.program;
        let global = &module.global_variables[handle];
        let naga::ResourceBinding { group, binding } = global.binding?;
        let name = global.name.as_ref().or(module.types[global.ty].name.as_ref());
        let users = (module.entry_points.iter().enumerate())
            .filter(|(index, _)| !info.get_entry_point(*index)[handle].is_empty());

        let inner = element_type(module, global);
        let mut record = Binding {
            name: self.tables.text(name.map_or("", |name| source.written_name(name))),
            group,
            binding,
            slot: Optional::new(self.output.slots.as_ref().and_then(|s| s.of(module, global))),
            count: Optional::new(match module.types[global.ty].inner {
                TypeInner::BindingArray { size: ArraySize::Constant(count), .. } => {
                    Some(count.get())
                }
                TypeInner::BindingArray { .. } => Some(0),
                _ => None,
            }),
            stages: users.fold(0, |stages, (_, entry)| stages | 1 << stage(entry.stage) as u32),
            resource: Resource::Uniform,
            size: inner.size(module.to_ctx()),
            dimension: ViewDimension::D2,
            sample_type: SampleType::Float,
            format: Str::default(),
            read: true,
            write: false,
            multisampled: false,
            comparison: false,
        };
        match (global.space, inner) {
            (AddressSpace::Storage { access }, _) => {
                record.resource = Resource::Storage;
                record.write = access.contains(StorageAccess::STORE);
            }
            (_, &TypeInner::Sampler { comparison }) => {
                (record.resource, record.comparison) = (Resource::Sampler, comparison);
            }
            (_, &TypeInner::Image { dim, arrayed, class }) => {
                record.dimension = dimension(dim, arrayed);
                self.describe_texture(class, &mut record);
            }
            (_, TypeInner::AccelerationStructure { .. }) => {
                record.resource = Resource::AccelerationStructure;
            }
            _ => {}
        }
        Some(record)
    }

    fn describe_texture(&mut self, class: ImageClass, record: &mut Binding) {
        record.resource = Resource::Texture;
        record.multisampled = class.is_multisampled();
        match class {
            ImageClass::Sampled { kind: ScalarKind::Sint, .. } => {
                record.sample_type = SampleType::Sint
            }
            ImageClass::Sampled { kind: ScalarKind::Uint, .. } => {
                record.sample_type = SampleType::Uint
            }
            ImageClass::Sampled { .. } => record.sample_type = SampleType::Float,
            ImageClass::Depth { .. } => record.sample_type = SampleType::Depth,
            ImageClass::External => record.resource = Resource::ExternalTexture,
            ImageClass::Storage { format, access } => {
                record.resource = Resource::StorageTexture;
                record.format = self.tables.text(format.to_wgsl());
                record.read = access.contains(StorageAccess::LOAD);
                record.write = access.contains(StorageAccess::STORE);
            }
        }
    }
}

fn stage(stage: naga::ShaderStage) -> ShaderStage {
    match stage {
        naga::ShaderStage::Vertex => ShaderStage::Vertex,
        naga::ShaderStage::Fragment => ShaderStage::Fragment,
        naga::ShaderStage::Compute => ShaderStage::Compute,
        naga::ShaderStage::Task => ShaderStage::Task,
        naga::ShaderStage::Mesh => ShaderStage::Mesh,
        naga::ShaderStage::RayGeneration => ShaderStage::RayGeneration,
        naga::ShaderStage::Miss => ShaderStage::Miss,
        naga::ShaderStage::AnyHit => ShaderStage::AnyHit,
        naga::ShaderStage::ClosestHit => ShaderStage::ClosestHit,
    }
}

fn scalar_type(scalar: naga::Scalar) -> ScalarType {
    match (scalar.kind, scalar.width) {
        (ScalarKind::Float, 2) => ScalarType::F16,
        (ScalarKind::Float, 8) => ScalarType::F64,
        (ScalarKind::Float, _) => ScalarType::F32,
        (ScalarKind::Sint, 2) => ScalarType::I16,
        (ScalarKind::Sint, 8) => ScalarType::I64,
        (ScalarKind::Sint, _) => ScalarType::I32,
        (_, 2) => ScalarType::U16,
        (_, 8) => ScalarType::U64,
        _ => ScalarType::U32,
    }
}

fn dimension(dimension: ImageDimension, arrayed: bool) -> ViewDimension {
    match (dimension, arrayed) {
        (ImageDimension::D1, false) => ViewDimension::D1,
        (ImageDimension::D1, true) => ViewDimension::D1Array,
        (ImageDimension::D2, false) => ViewDimension::D2,
        (ImageDimension::D2, true) => ViewDimension::D2Array,
        (ImageDimension::D3, _) => ViewDimension::D3,
        (ImageDimension::Cube, false) => ViewDimension::Cube,
        (ImageDimension::Cube, true) => ViewDimension::CubeArray,
    }
}

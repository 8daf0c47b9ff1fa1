//! The view of a shader product.

use bytemuck::{CheckedBitPattern, NoUninit};

use super::parts::debug_by;
use super::raw::utf8;
use crate::Parts;
use crate::layout::header;
use crate::layout::shader::{self as layout, Resource};
use crate::product::Product;

/// A checked and compiled shader, with its entry points and bindings.
///
/// [`wgsl`](Self::wgsl) is what wgpu takes, on every target. [`code`](Self::code) is for the
/// target's own graphics API.
#[derive(Debug, Clone)]
pub struct Shader(pub(crate) Product);

impl Shader {
    /// The shader as WGSL, with its imports and defines resolved.
    ///
    /// # Panics
    ///
    /// If the source is GLSL that WGSL cannot express. The build lets that through only when the
    /// `language` setting asks for SPIR-V or GLSL.
    pub fn wgsl(&self) -> &str {
        if self.language() == ShaderLanguage::Wgsl {
            return utf8(self.bytes());
        }
        let wgsl = self.header().wgsl.read(self.block());
        assert!(!wgsl.is_empty(), "WGSL cannot express this shader: {:?}", self.0);
        wgsl
    }

    /// Creates the module that a wgpu pipeline takes, from [`wgsl`](Self::wgsl).
    #[cfg(feature = "wgpu")]
    pub fn create_module(&self, device: &wgpu::Device) -> wgpu::ShaderModule {
        device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(&format!("{:?}", self.0.link())),
            source: wgpu::ShaderSource::Wgsl(self.wgsl().into()),
        })
    }

    /// The language of [`code`](Self::code), which the target or the `language` setting chose.
    pub fn language(&self) -> ShaderLanguage {
        self.header().language
    }

    /// The compiled shader.
    pub fn code(&self) -> ShaderCode<'_> {
        match self.language() {
            ShaderLanguage::SpirV => ShaderCode::SpirV(bytemuck::cast_slice(self.bytes())),
            ShaderLanguage::Wgsl => ShaderCode::Wgsl(utf8(self.bytes())),
            ShaderLanguage::Msl => ShaderCode::Msl(utf8(self.bytes())),
            ShaderLanguage::Hlsl => ShaderCode::Hlsl(utf8(self.bytes())),
            ShaderLanguage::Glsl => ShaderCode::Glsl(utf8(self.bytes())),
        }
    }

    /// The bytes of [`code`](Self::code), aligned to 16.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.0.bytes()
    }

    /// The entry points, in the order of the source.
    pub fn entry_points(&self) -> impl Parts<EntryPoint<'_>> {
        let records = self.header().entry_points.records(self.block());
        records.iter().map(|record| EntryPoint { shader: self, record })
    }

    /// The entry point that the source calls `name`.
    pub fn entry_point(&self, name: &str) -> Option<EntryPoint<'_>> {
        self.entry_points().find(|entry_point| entry_point.name() == name)
    }

    /// The declared resources, by group and then by binding.
    pub fn bindings(&self) -> impl Parts<Binding<'_>> {
        let records = self.header().bindings.records(self.block());
        records.iter().map(|record| Binding::new(self.block(), record))
    }

    /// The resource that the source calls `name`.
    pub fn binding(&self, name: &str) -> Option<Binding<'_>> {
        self.bindings().find(|binding| binding.name == name)
    }

    /// The bytes of immediate data (push constants) that the shader reads, or zero.
    pub fn immediate_size(&self) -> u32 {
        self.header().immediate_size
    }

    fn header(&self) -> &layout::Header {
        header(self.block())
    }

    fn block(&self) -> &[u8] {
        self.0.header()
    }
}

/// A language that shaders are compiled to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, NoUninit, CheckedBitPattern)]
#[repr(u32)]
pub enum ShaderLanguage {
    /// For Vulkan.
    SpirV,
    /// For WebGPU.
    Wgsl,
    /// For Metal.
    Msl,
    /// For Direct3D 12.
    Hlsl,
    /// For OpenGL, OpenGL ES and WebGL 2.
    Glsl,
}

/// A compiled shader, borrowed in place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ShaderCode<'a> {
    /// The words of a SPIR-V module.
    SpirV(&'a [u32]),
    /// WGSL source.
    Wgsl(&'a str),
    /// Metal Shading Language source.
    Msl(&'a str),
    /// HLSL source.
    Hlsl(&'a str),
    /// GLSL source. It holds one entry point at a time, so see [`EntryPoint::code`].
    Glsl(&'a str),
}

/// The part of a pipeline that an entry point runs in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, NoUninit, CheckedBitPattern)]
#[repr(u32)]
#[non_exhaustive]
#[expect(missing_docs, reason = "these are the graphics APIs' own names")]
pub enum ShaderStage {
    Vertex,
    Fragment,
    Compute,
    Task,
    Mesh,
    RayGeneration,
    Miss,
    AnyHit,
    ClosestHit,
}

/// A function that a pipeline can start at.
#[derive(Clone, Copy)]
pub struct EntryPoint<'a> {
    shader: &'a Shader,
    record: &'a layout::EntryPoint,
}

debug_by!(EntryPoint: name, stage);

impl<'a> EntryPoint<'a> {
    /// The name in the source, and in [`Shader::wgsl`].
    pub fn name(self) -> &'a str {
        self.record.name.read(self.shader.block())
    }

    /// The name in [`code`](Self::code), whose language may have forced another.
    pub fn name_in_code(self) -> &'a str {
        self.record.name_in_code.read(self.shader.block())
    }

    /// The code that holds this entry point. Only in GLSL does it differ from [`Shader::code`].
    pub fn code(self) -> ShaderCode<'a> {
        match self.record.code.read(self.shader.block()) {
            "" => self.shader.code(),
            glsl => ShaderCode::Glsl(glsl),
        }
    }

    /// The stage that it runs in.
    pub fn stage(self) -> ShaderStage {
        self.record.stage
    }

    /// The size of a workgroup, with overrides at their defaults. `None` for a stage that has no
    /// workgroups, and where the size waits for an override.
    pub fn workgroup_size(self) -> Option<[u32; 3]> {
        Some(self.record.workgroup_size).filter(|size| !size.contains(&0))
    }

    /// The attributes that a vertex stage reads, by location.
    pub fn vertex_inputs(self) -> impl Parts<VertexInput<'a>> {
        let block = self.shader.block();
        let records: &[layout::VertexInput] = self.record.vertex_inputs.records(block);
        records.iter().map(move |&layout::VertexInput { name, location, scalar, components }| {
            VertexInput { name: name.read(block), location, scalar, components }
        })
    }
}

/// An attribute that a vertex stage reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct VertexInput<'a> {
    /// The name in the source.
    pub name: &'a str,
    /// The number in `@location`.
    pub location: u32,
    /// The type of each component.
    pub scalar: ScalarType,
    /// From 1 to 4.
    pub components: u32,
}

/// A number's type in a shader.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, NoUninit, CheckedBitPattern)]
#[repr(u32)]
#[expect(missing_docs, reason = "these are WGSL's own names")]
pub enum ScalarType {
    F16,
    F32,
    F64,
    I16,
    I32,
    I64,
    U16,
    U32,
    U64,
}

/// A resource that a shader declares.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Binding<'a> {
    /// The variable's name in the source, or the name of a GLSL block that has no variable.
    pub name: &'a str,
    /// The bind group, or descriptor set.
    pub group: u32,
    /// The number within the group.
    pub binding: u32,
    /// What is bound.
    pub kind: BindingKind<'a>,
    /// The length of a binding array, which is zero if the shader leaves it open.
    pub count: Option<u32>,
    /// In MSL and GLSL, which have no groups, the index among the resources of its sort.
    pub slot: Option<u32>,
    stages: u32,
}

impl<'a> Binding<'a> {
    fn new(block: &'a [u8], record: &layout::Binding) -> Self {
        let layout::Binding { size, dimension, sample_type, read, write, .. } = *record;
        let kind = match record.resource {
            Resource::Uniform => BindingKind::Uniform { size },
            Resource::Storage => BindingKind::Storage { min_size: size, read_only: !write },
            Resource::Sampler => BindingKind::Sampler { comparison: record.comparison },
            Resource::Texture => {
                BindingKind::Texture { dimension, sample_type, multisampled: record.multisampled }
            }
            Resource::StorageTexture => {
                let format = record.format.read(block);
                BindingKind::StorageTexture { dimension, format, read, write }
            }
            Resource::ExternalTexture => BindingKind::ExternalTexture,
            Resource::AccelerationStructure => BindingKind::AccelerationStructure,
        };
        Self {
            name: record.name.read(block),
            group: record.group,
            binding: record.binding,
            kind,
            count: record.count.get().map(|count| count as u32),
            slot: record.slot.get().map(|slot| slot as u32),
            stages: record.stages,
        }
    }

    /// Whether an entry point of that stage uses the resource.
    pub fn is_used_by(&self, stage: ShaderStage) -> bool {
        self.stages >> stage as u32 & 1 == 1
    }
}

/// What a [`Binding`] takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum BindingKind<'a> {
    /// A uniform buffer.
    Uniform {
        /// In bytes.
        size: u32,
    },
    /// A storage buffer.
    Storage {
        /// In bytes, with one element in an array that has no fixed length.
        min_size: u32,
        /// Whether it is declared without write access.
        read_only: bool,
    },
    /// A sampler.
    Sampler {
        /// Whether it compares depths.
        comparison: bool,
    },
    /// A sampled texture.
    Texture {
        /// The shape of the view.
        dimension: ViewDimension,
        /// What a texel reads as.
        sample_type: SampleType,
        /// Whether a texel has several samples.
        multisampled: bool,
    },
    /// A storage texture.
    StorageTexture {
        /// The shape of the view.
        dimension: ViewDimension,
        /// The texel format as WGSL spells it, such as `rgba8unorm`.
        format: &'a str,
        /// Whether it is declared with read access.
        read: bool,
        /// Whether it is declared with write access.
        write: bool,
    },
    /// A frame of video.
    ExternalTexture,
    /// A scene to trace rays through.
    AccelerationStructure,
}

/// The shape of a bound texture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, NoUninit, CheckedBitPattern)]
#[repr(u32)]
#[expect(missing_docs, reason = "these are the graphics APIs' own names")]
pub enum ViewDimension {
    D1,
    D1Array,
    D2,
    D2Array,
    D3,
    Cube,
    CubeArray,
}

/// What the texels of a bound texture read as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, NoUninit, CheckedBitPattern)]
#[repr(u32)]
#[expect(missing_docs, reason = "these are the graphics APIs' own names")]
pub enum SampleType {
    Float,
    Depth,
    Sint,
    Uint,
}

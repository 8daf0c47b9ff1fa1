//! Writes a valid shader in each output language.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::error::Error;

use asset_runtime::ShaderLanguage;
use naga::back::pipeline_constants::process_overrides;
use naga::back::{PipelineConstants, glsl, hlsl, msl, spv};
use naga::valid::ModuleInfo;
use naga::{Binding, BuiltIn, Module, ShaderStage};

use super::Language;
use super::slots::{Slots, Sort};
use super::source::{Program, causes, inputs};
use crate::diagnostic::{Diagnostic, Result};
use crate::target::System;

pub(super) struct Output {
    pub language: ShaderLanguage,
    pub bytes: Vec<u8>,
    /// The name of each entry point, if the language changes any.
    pub entry_names: Vec<String>,
    /// The text of each entry point, if they cannot share one.
    pub entry_texts: Vec<String>,
    pub slots: Option<Slots>,
}

impl Output {
    fn new(language: ShaderLanguage, bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        Self { language, bytes, entry_names: Vec::new(), entry_texts: Vec::new(), slots: None }
    }

    pub fn wgsl(text: &str) -> Self {
        Self::new(ShaderLanguage::Wgsl, text)
    }

    pub fn extension(&self) -> &'static str {
        match self.language {
            ShaderLanguage::SpirV => "spv",
            ShaderLanguage::Wgsl => "wgsl",
            ShaderLanguage::Msl => "metal",
            ShaderLanguage::Hlsl => "hlsl",
            ShaderLanguage::Glsl => "glsl",
        }
    }
}

type Written = Result<Output, Box<dyn Error>>;
type Writer = fn(&Module, &ModuleInfo, System) -> Written;

pub(super) fn write(
    program: &Program,
    wgsl: &str,
    language: Language,
    system: System,
) -> Result<Output> {
    let (name, supported, write): (_, _, Writer) = match language.on(system) {
        Language::Wgsl => return Ok(Output::wgsl(wgsl)),
        Language::Msl => ("MSL", msl::supported_capabilities(), write_msl),
        Language::Hlsl => ("HLSL", hlsl::supported_capabilities(), write_hlsl),
        Language::SpirV | Language::Auto => ("SPIR-V", spv::supported_capabilities(), write_spirv),
        Language::Glsl => ("GLSL", glsl::supported_capabilities(), write_glsl),
    };
    let failed = |error: Diagnostic, remedy| {
        error.context(format!("cannot write the shader as {name}")).hint(remedy)
    };
    let unsupported =
        |error| failed(error, "choose another `language`, or shun the shader on this target");

    // A writer panics on some of what its language lacks.
    program.source.validate(&program.module, supported).map_err(unsupported)?;
    let (module, info) = with_default_overrides(program).map_err(|error| {
        failed(
            Diagnostic::new(causes(&error)),
            "give each `override` a default, or a value in `defines`",
        )
    })?;
    write(&module, &info, system).map_err(|error| unsupported(Diagnostic::new(causes(&*error))))
}

/// Only WGSL can leave an override open.
pub(super) fn with_default_overrides(
    program: &Program,
) -> Result<(Cow<'_, Module>, Cow<'_, ModuleInfo>), impl Error> {
    process_overrides(&program.module, &program.info, None, &PipelineConstants::default())
}

fn write_spirv(module: &Module, info: &ModuleInfo, _: System) -> Written {
    let is_classic =
        |stage| matches!(stage, ShaderStage::Vertex | ShaderStage::Fragment | ShaderStage::Compute);
    let is_classic = module.entry_points.iter().all(|entry| is_classic(entry.stage));
    let options = spv::Options {
        lang_version: if is_classic { (1, 3) } else { (1, 4) },
        // The default flags flip Y, and depend on how naga itself was compiled. WGSL cannot state
        // a point's size, without which points are not drawn.
        flags: spv::WriterFlags::CLAMP_FRAG_DEPTH | spv::WriterFlags::FORCE_POINT_SIZE,
        ..spv::Options::default()
    };
    let words = spv::write_vec(module, info, &options, None)?;
    let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    Ok(Output::new(ShaderLanguage::SpirV, bytes))
}

fn write_msl(module: &Module, info: &ModuleInfo, _: System) -> Written {
    const IMMEDIATES_BUFFER: u8 = 29;
    const SIZES_BUFFER: u8 = 30;

    let slots = Slots::assign(module, |sort| match sort {
        Sort::StorageBuffer => Sort::UniformBuffer,
        Sort::StorageTexture => Sort::Texture,
        _ => sort,
    });
    let mut resources = msl::BindingMap::new();
    for (binding, sort, slot) in slots.iter() {
        let slot = u8::try_from(slot)
            .ok()
            .filter(|&slot| sort != Sort::UniformBuffer || slot < IMMEDIATES_BUFFER);
        let slot = slot.ok_or("it has more resources than Metal can bind")?;
        let target = resources.entry(binding).or_default();
        match sort {
            Sort::UniformBuffer | Sort::StorageBuffer => target.buffer = Some(slot),
            Sort::Texture | Sort::StorageTexture => target.texture = Some(slot),
            Sort::Sampler => target.sampler = Some(msl::BindSamplerTarget::Resource(slot)),
        }
        target.mutable = true;
    }
    let resources = msl::EntryPointResources {
        resources,
        immediates_buffer: Some(IMMEDIATES_BUFFER),
        sizes_buffer: Some(SIZES_BUFFER),
    };
    let entry_points = module.entry_points.iter();
    let options = msl::Options {
        lang_version: (2, 4),
        per_entry_point_map: entry_points.map(|e| (e.name.clone(), resources.clone())).collect(),
        fake_missing_bindings: false,
        ..msl::Options::default()
    };
    let (text, written) = msl::write_string(module, info, &options, &Default::default())?;
    Ok(Output {
        entry_names: written.entry_point_names.into_iter().collect::<Result<_, _>>()?,
        slots: Some(slots),
        ..Output::new(ShaderLanguage::Msl, text)
    })
}

fn write_hlsl(module: &Module, info: &ModuleInfo, _: System) -> Written {
    const IMMEDIATES_SPACE: u8 = 254;
    const WORKGROUP_COUNT_SPACE: u8 = 253;

    // HLSL has no such built-in. Without a buffer for it, naga would read the workgroup's own id.
    let counts_workgroups = (module.entry_points.iter())
        .flat_map(|entry| inputs(&module.types, entry))
        .any(|(.., binding)| *binding == Some(Binding::BuiltIn(BuiltIn::NumWorkGroups)));
    let in_space = |space| hlsl::BindTarget { space, ..Default::default() };

    // With no map, a binding's group is its register space.
    let options = hlsl::Options {
        shader_model: if module.uses_mesh_shaders() {
            hlsl::ShaderModel::V6_5
        } else {
            hlsl::ShaderModel::V6_0
        },
        immediates_target: Some(in_space(IMMEDIATES_SPACE)),
        special_constants_binding: counts_workgroups.then(|| in_space(WORKGROUP_COUNT_SPACE)),
        ..hlsl::Options::default()
    };
    let mut text = String::new();
    let written =
        hlsl::Writer::new(&mut text, &options, &Default::default()).write(module, info, None)?;
    Ok(Output {
        entry_names: written.entry_point_names.into_iter().collect::<Result<_, _>>()?,
        ..Output::new(ShaderLanguage::Hlsl, text)
    })
}

fn write_glsl(module: &Module, info: &ModuleInfo, system: System) -> Written {
    let slots = Slots::assign(module, |sort| sort);
    let mut binding_map = BTreeMap::new();
    for (binding, _, slot) in slots.iter() {
        if binding_map.insert(binding, u8::try_from(slot)?).is_some() {
            return Err("resources of different sorts share a group and binding".into());
        }
    }
    let options = glsl::Options {
        version: match system {
            System::Web => glsl::Version::Embedded { version: 300, is_webgl: true },
            System::Ios => glsl::Version::new_gles(300),
            System::Android => glsl::Version::new_gles(310),
            System::MacOs => glsl::Version::Desktop(410),
            System::Windows | System::Other => glsl::Version::Desktop(430),
        },
        writer_flags: glsl::WriterFlags::FORCE_POINT_SIZE,
        binding_map,
        ..glsl::Options::default()
    };

    let mut texts = Vec::new();
    for entry in &module.entry_points {
        let pipeline = glsl::PipelineOptions {
            shader_stage: entry.stage,
            entry_point: entry.name.clone(),
            multiview: None,
        };
        let mut text = String::new();
        glsl::Writer::new(&mut text, module, info, &options, &pipeline, Default::default())?
            .write()?;
        texts.push(text);
    }

    let (file, entry_texts) = match <[String; 1]>::try_from(texts) {
        Ok([text]) => (text, Vec::new()),
        Err(texts) => {
            let mut file = format!("#version {}\n", options.version);
            for (entry, text) in module.entry_points.iter().zip(&texts) {
                let (_version, body) = text.split_once('\n').unwrap_or_default();
                file += &format!("#ifdef ENTRY_{}\n{body}#endif\n", entry.name);
            }
            (file, texts)
        }
    };
    Ok(Output {
        entry_names: vec!["main".into(); module.entry_points.len()],
        entry_texts,
        slots: Some(slots),
        ..Output::new(ShaderLanguage::Glsl, file)
    })
}

//! Joins a material's separate maps into the textures of glTF's model.

#[cfg_attr(not(feature = "texture"), path = "no_pixels.rs")]
mod pixels;

use std::collections::HashMap;

use crate::diagnostic::{Diagnostic, Result};
use crate::import::scene::graph::{ImageSource, TextureUse};
use crate::import::{Content, Inputs};

/// The files of two layers, each with whether it is inverted. At least one is present.
type Files = [Option<(Content, bool)>; 2];

/// A map of one number for each texel.
#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    pub map: &'a TextureUse,
    pub inverted: bool,
}

/// Decodes maps once for each use, however many materials share them.
#[derive(Default)]
pub(super) struct Packer {
    /// By the maps that went into them.
    made: HashMap<String, Result<ImageSource>>,
    /// How many of those succeeded.
    joined: usize,
    /// By the image's name.
    is_grey: HashMap<String, Result<bool>>,
}

impl Packer {
    /// Without a colour map, the colour is white.
    pub fn color_with_alpha(
        &mut self,
        inputs: &dyn Inputs,
        color: Option<&TextureUse>,
        alpha: Layer,
    ) -> Result<TextureUse> {
        let color = color.map(|map| Layer { map, inverted: false });
        self.pack(inputs, "color", [color, Some(alpha)], pixels::color_with_alpha)
    }

    /// At least one of the layers is present.
    pub fn metallic_roughness(
        &mut self,
        inputs: &dyn Inputs,
        roughness: Option<Layer>,
        metallic: Option<Layer>,
    ) -> Result<TextureUse> {
        self.pack(inputs, "metallic_roughness", [roughness, metallic], pixels::metallic_roughness)
    }

    fn pack(
        &mut self,
        inputs: &dyn Inputs,
        purpose: &str,
        layers: [Option<Layer>; 2],
        join: fn(Files) -> Result<Vec<u8>>,
    ) -> Result<TextureUse> {
        let maps: Vec<&TextureUse> = layers.iter().flatten().map(|layer| layer.map).collect();
        if maps.iter().any(|map| (map.uv_set, map.transform) != (maps[0].uv_set, maps[0].transform))
        {
            return Err(Diagnostic::new(
                "two maps that must share a texture are placed differently",
            )
            .hint("give both the same UV set, offset and scale"));
        }
        let sources = layers.map(|it| it.map(|it| (name_of(&it.map.image), it.inverted)));
        let key = format!("{purpose} {sources:?}");
        let name = format!("packed_{purpose}_{}", self.joined);
        let image = self.made.entry(key).or_insert_with(|| {
            let [first, second] = layers.map(|layer| {
                layer.map(|it| bytes_of(inputs, &it.map.image).map(|bytes| (bytes, it.inverted)))
            });
            let bytes = join([first.transpose()?, second.transpose()?])?.into();
            self.joined += 1;
            Ok(ImageSource::Embedded { name, bytes })
        });
        Ok(TextureUse { image: image.clone()?, ..maps[0].clone() })
    }

    /// The map, unless it is grey and so holds heights.
    pub fn holding_normals(&mut self, inputs: &dyn Inputs, map: TextureUse) -> Result<TextureUse> {
        let name = name_of(&map.image);
        let is_grey = || pixels::is_grey(&bytes_of(inputs, &map.image)?);
        if self.is_grey.entry(name.into()).or_insert_with(is_grey).clone()? {
            let error = Diagnostic::new(format!("`{name}` holds heights"));
            return Err(error.hint("bake it to a normal map"));
        }
        Ok(map)
    }
}

fn name_of(image: &ImageSource) -> &str {
    match image {
        ImageSource::File(path) => path.as_str(),
        ImageSource::Embedded { name, .. } => name,
    }
}

fn bytes_of(inputs: &dyn Inputs, image: &ImageSource) -> Result<Content> {
    match image {
        ImageSource::File(path) => inputs.consume(path),
        ImageSource::Embedded { bytes, .. } => Ok(bytes.clone()),
    }
}

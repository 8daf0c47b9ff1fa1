//! Images in scripts. They are values: an operation gives a new image and leaves its input alone.

use std::sync::Arc;

use asset_kernels::image::{
    Channel, Depth, FileFormat, Header, Image, Kernel, Quality, check_size, on_this_thread,
};
use asset_runtime::Rect;
use rhai::{Array, Dynamic, FuncRegistration, INT, Map, Module, NativeCallContext};

use super::budget::check_memory;
use super::errors::ScriptResult;
use super::host::step_of;
use crate::diagnostic::{Diagnostic, Result};
use crate::import::slot::{Filter, Role};
use crate::import::texture::explain;
use crate::settings::{Settings, settings};
use crate::source_path::SourcePath;

const CHANNELS: [&str; 4] = ["r", "g", "b", "a"];

/// The `Image` of scripts. Its copies share their pixels until one is written to.
#[derive(Clone)]
pub(super) struct Picture {
    image: Arc<Image>,
    /// How the pixels are resized and saved.
    role: Role,
}

settings! {
    struct Resizing {
        /// What the texels mean, which decides how they are filtered and compressed.
        role: Role = Role::Color,
        /// Whether neighbouring texels are blended. `nearest` suits pixel art.
        filter: Filter = Filter::Linear,
    }
}

pub(super) fn register(module: &mut Module) {
    /// Registers a function that may fail and may work on whole pictures.
    macro_rules! function {
        ($name:literal, |$($argument:ident: $type:ty),*| $body:expr) => {
            module.set_native_fn($name, |$($argument: $type),*| -> ScriptResult<_> {
                Ok(on_this_thread(|| $body)?)
            })
        };
    }
    module.set_custom_type::<Picture>("Image");
    function!("read_image", |call: NativeCallContext, path: &str| Picture::read(&call, path));
    function!("image", |width: INT, height: INT| Picture::filled(width, height, [0.0; 4]));
    function!("image", |width: INT, height: INT, fill: Dynamic| {
        Picture::filled(width, height, color(&fill, 1.0)?)
    });
    function!("resize", |it: Picture, width: INT, height: INT| {
        it.resize(size(width, height)?, &Map::new())
    });
    function!("resize", |it: Picture, width: INT, height: INT, options: Map| {
        it.resize(size(width, height)?, &options)
    });
    function!("crop", |it: Picture, x: INT, y: INT, width: INT, height: INT| {
        it.crop([x, y], size(width, height)?)
    });
    function!("compose", |it: Picture, top: Picture, x: INT, y: INT| it.compose(&top, [x, y]));
    function!("channel", |it: Picture, name: &str| it.channel(name));
    function!("invert", |it: Picture| it.invert());
    function!("pixel", |it: Picture, x: INT, y: INT| it.pixel([x, y]));
    function!("pack_channels", |r: Dynamic, g: Dynamic, b: Dynamic| {
        Picture::packed([r, g, b, Dynamic::ONE])
    });
    function!("pack_channels", |r: Dynamic, g: Dynamic, b: Dynamic, a: Dynamic| {
        Picture::packed([r, g, b, a])
    });

    FuncRegistration::new("set_pixel").with_purity(false).set_into_module(
        module,
        |it: &mut Picture, x: INT, y: INT, value: Dynamic| -> ScriptResult<()> {
            Ok(it.set_pixel([x, y], &value)?)
        },
    );
    for (axis, name) in ["width", "height"].into_iter().enumerate() {
        FuncRegistration::new_getter(name)
            .set_into_module(module, move |it: &mut Picture| INT::from(it.image.size()[axis]));
    }
}

/// The file that the extension of `path` names, or `None` if the value is no image.
pub(super) fn encode(value: &Dynamic, path: &SourcePath) -> Option<Result<Vec<u8>>> {
    let picture = value.read_lock::<Picture>()?;
    let encode = |format| Ok(on_this_thread(|| picture.image.encode(format, picture.role))?);
    Some(file_format(&path.extension()).and_then(encode))
}

fn file_format(extension: &str) -> Result<FileFormat> {
    match extension {
        // Nearly every such file is only read again and cooked, so speed counts and size does not.
        "png" => Ok(FileFormat::Png(Quality::Fast)),
        "jpg" | "jpeg" => Ok(FileFormat::Jpeg),
        "webp" => Ok(FileFormat::WebP),
        "tga" => Ok(FileFormat::Tga),
        "bmp" => Ok(FileFormat::Bmp),
        "hdr" => Ok(FileFormat::Hdr),
        _ => Err(Diagnostic::new(format!("an image cannot be saved as `.{extension}`"))
            .hint("end the file's name in .png, .jpg, .webp, .tga, .bmp or .hdr")),
    }
}

impl Picture {
    /// Every new picture is made here, so that none is allocated before the script can afford it.
    fn make(
        size: [u32; 2],
        depth: Depth,
        role: Role,
        make: impl FnOnce() -> Image,
    ) -> Result<Self> {
        check_size(size, depth).map_err(explain)?;
        check_memory(depth.bytes_for(size))?;
        Ok(Self { image: Arc::new(make()), role })
    }

    fn read(call: &NativeCallContext, path: &str) -> Result<Self> {
        let path = SourcePath::parse(path)?;
        let file = step_of(call).read(&path)?;
        check_memory(Header::read(&file).map_or(0, |it| it.depth.bytes_for(it.size)))?;
        let image = Image::decode(&file, true).map_err(|fault| explain(fault).in_file(&path))?;
        Ok(Self { image: Arc::new(image), role: Role::Color })
    }

    fn filled(width: INT, height: INT, color: [f32; 4]) -> Result<Self> {
        let size = size(width, height)?;
        Self::make(size, Depth::Eight, Role::Color, || Image::filled(size, color))
    }

    /// Each channel is a picture or a number.
    fn packed(channels: [Dynamic; 4]) -> Result<Self> {
        let channels = channels.map(Dynamic::try_cast_result::<Self>);
        let images = || channels.iter().flatten().map(|picture| &picture.image);
        let deepest = images().max_by_key(|image| image.depth()).ok_or_else(|| {
            Diagnostic::new("`pack_channels` was given no image")
                .hint("make a picture of one colour with `image(width, height, color)`")
        })?;
        let (size, depth) = (deepest.size(), deepest.depth());
        if let Some([width, height]) = images().map(|image| image.size()).find(|&it| it != size) {
            let [first_width, first_height] = size;
            return Err(Diagnostic::new(format!(
                "the channels differ in size: {width}x{height} and {first_width}x{first_height}"
            ))
            .hint("`resize` them to one size"));
        }
        let channels = channels.iter().map(|channel| match channel {
            Ok(picture) => Ok(Channel::Picture(&picture.image)),
            Err(value) => number(value, 1.0).map(Channel::Constant),
        });
        let channels: Vec<Channel> = channels.collect::<Result<_>>()?;
        Self::make(size, depth, Role::Data, || Image::packed(size, depth, &channels))
    }

    fn resize(&self, size: [u32; 2], options: &Map) -> Result<Self> {
        let mut how = Resizing { role: self.role, ..Resizing::default() };
        options.iter().try_for_each(|(key, value)| how.set(key, &value.to_string()))?;
        let kernel = Kernel::for_resizing(how.filter == Filter::Nearest);
        Self::make(size, self.image.depth(), how.role, || {
            self.image.resized(size, kernel, how.role)
        })
    }

    fn crop(&self, corner: [INT; 2], size @ [width, height]: [u32; 2]) -> Result<Self> {
        let Some([x, y]) = self.place(corner, size) else {
            let [x, y] = corner;
            return Err(self.outside(format_args!("{width}x{height} at ({x}, {y}) is not inside")));
        };
        let part = Rect { x, y, width, height };
        Self::make(size, self.image.depth(), self.role, || self.image.crop(part))
    }

    fn compose(&self, top: &Self, corner: [INT; 2]) -> Result<Self> {
        let Self { image, role } = self;
        let depth = image.depth().max(top.image.depth());
        Self::make(image.size(), depth, *role, || image.under(&top.image, corner, *role))
    }

    /// One channel as a grey picture.
    fn channel(&self, name: &str) -> Result<Self> {
        let index = CHANNELS.iter().position(|&known| known == name).ok_or_else(|| {
            Diagnostic::new(format!("unknown channel `{name}`")).suggest(name, CHANNELS)
        })?;
        Self::make(self.image.size(), self.image.depth(), Role::Data, || self.image.grey_of(index))
    }

    fn invert(&self) -> Result<Self> {
        Self::make(self.image.size(), self.image.depth(), self.role, || self.image.inverted())
    }

    fn pixel(&self, at: [INT; 2]) -> Result<Array> {
        let units = self.image.texel(self.pixel_place(at)?);
        Ok(units.map(|unit| Dynamic::from_float(unit.into())).into())
    }

    fn set_pixel(&mut self, at: [INT; 2], value: &Dynamic) -> Result<()> {
        let at = self.pixel_place(at)?;
        let color = color(value, if self.image.depth() == Depth::Float { f32::MAX } else { 1.0 })?;
        Arc::make_mut(&mut self.image).set_texel(at, color);
        Ok(())
    }

    fn pixel_place(&self, at @ [x, y]: [INT; 2]) -> Result<[u32; 2]> {
        let error = || self.outside(format_args!("there is no pixel at ({x}, {y}) in"));
        self.place(at, [1, 1]).ok_or_else(error)
    }

    /// The corner of a part, if all of that part is inside.
    fn place(&self, corner: [INT; 2], size: [u32; 2]) -> Option<[u32; 2]> {
        let inside = |axis: usize| {
            let start = u32::try_from(corner[axis]).ok()?;
            (start.checked_add(size[axis])? <= self.image.size()[axis]).then_some(start)
        };
        Some([inside(0)?, inside(1)?])
    }

    fn outside(&self, fault: std::fmt::Arguments) -> Diagnostic {
        let [width, height] = self.image.size();
        Diagnostic::new(format!("{fault} an image of {width}x{height}"))
            .hint("count pixels from 0, at the top left")
    }
}

fn size(width: INT, height: INT) -> Result<[u32; 2]> {
    match [width, height].map(u32::try_from) {
        [Ok(width @ 1..), Ok(height @ 1..)] => Ok([width, height]),
        _ => Err(Diagnostic::new(format!("an image cannot be {width}x{height}"))
            .hint("give a width and a height of 1 or more")),
    }
}

/// Reads `"#rrggbb"`, `"#rrggbbaa"`, or a list of three or four numbers from 0 to `most`.
fn color(value: &Dynamic, most: f32) -> Result<[f32; 4]> {
    let parts = match value.as_array_ref() {
        Ok(parts) => parts.iter().map(|part| number(part, most)).collect::<Result<_>>()?,
        Err(_) => hexadecimal(&value.to_string()).unwrap_or_default(),
    };
    match parts[..] {
        [r, g, b] => Ok([r, g, b, 1.0]),
        [r, g, b, a] => Ok([r, g, b, a]),
        _ => Err(Diagnostic::new(format!("`{value}` is not a colour"))
            .hint("write it as \"#ff8000\" or [1, 0.5, 0], with alpha at the end if it has some")),
    }
}

fn hexadecimal(text: &str) -> Option<Vec<f32>> {
    let digits = text.strip_prefix('#')?.chars().map(|digit| digit.to_digit(16));
    let digits: Vec<u32> = digits.collect::<Option<_>>()?;
    let (pairs, []) = digits.as_chunks() else { return None };
    Some(pairs.iter().map(|[high, low]| (high * 16 + low) as f32 / 255.0).collect())
}

fn number(value: &Dynamic, most: f32) -> Result<f32> {
    let number = super::values::number(value).map(|number| number as f32);
    number.filter(|number| (0.0..=most).contains(number)).ok_or_else(|| {
        Diagnostic::new(format!("`{value}` is not the value of a channel"))
            .hint("give a number from 0 to 1")
    })
}

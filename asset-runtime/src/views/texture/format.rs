//! Texture formats, under the names that wgpu gives them.

macro_rules! formats {
    (
        plain { $($name:ident = $vk:literal, $side:literal, $bytes:literal, $doc:literal;)* }
        srgb { $($linear:ident => $srgb:ident,)* }
        astc { $($block:ident = $across:literal x $down:literal,)* }
    ) => {
        /// How texels are stored. Each variant is wgpu's of the same name, and
        /// [`wgpu_format!`](crate::wgpu_format) converts to it.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum TextureFormat {
            $(#[doc = $doc] $name,)*
            /// Adaptive scalable texture compression: 16 bytes for each block.
            Astc {
                /// The texels in a block.
                block: AstcBlock,
                /// What the values mean.
                channel: AstcChannel,
            },
        }

        /// The texels in one ASTC block.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum AstcBlock {
            $(#[doc = concat!($across, " across and ", $down, " down.")] $block,)*
        }

        impl AstcBlock {
            /// In Vulkan's order.
            const ALL: &[Self] = &[$(Self::$block),*];
        }

        impl TextureFormat {
            /// The width and height of one block in texels: 1 by 1 unless the format is compressed.
            pub const fn block_dimensions(self) -> (u32, u32) {
                match self {
                    $(Self::$name => ($side, $side),)*
                    $(Self::Astc { block: AstcBlock::$block, .. } => ($across, $down),)*
                }
            }

            /// The bytes in one block.
            pub const fn block_bytes(self) -> u32 {
                match self {
                    $(Self::$name => $bytes,)*
                    Self::Astc { .. } => 16,
                }
            }

            /// The same storage, which the GPU reads with or without the sRGB curve. A format that
            /// has no such twin is returned as it is.
            #[must_use]
            pub const fn with_srgb(self, srgb: bool) -> Self {
                match (self, srgb) {
                    $((Self::$linear, true) => Self::$srgb,)*
                    $((Self::$srgb, false) => Self::$linear,)*
                    (Self::Astc { block, channel: AstcChannel::Unorm }, true) => {
                        Self::Astc { block, channel: AstcChannel::UnormSrgb }
                    }
                    (Self::Astc { block, channel: AstcChannel::UnormSrgb }, false) => {
                        Self::Astc { block, channel: AstcChannel::Unorm }
                    }
                    _ => self,
                }
            }

            /// The number of the `VkFormat`.
            pub const fn vk_format(self) -> u32 {
                match self {
                    $(Self::$name => $vk,)*
                    Self::Astc { block, channel } => match channel {
                        AstcChannel::Unorm => FIRST_VK_ASTC + 2 * block as u32,
                        AstcChannel::UnormSrgb => FIRST_VK_ASTC + 2 * block as u32 + 1,
                        AstcChannel::Hdr => FIRST_VK_ASTC_HDR + block as u32,
                    },
                }
            }

            /// The format with this `VkFormat` number, if it is one of these.
            pub fn from_vk_format(number: u32) -> Option<Self> {
                let (block, channel) = match number {
                    $($vk => return Some(Self::$name),)*
                    FIRST_VK_ASTC_HDR.. => (number - FIRST_VK_ASTC_HDR, AstcChannel::Hdr),
                    FIRST_VK_ASTC.. => {
                        let index = number - FIRST_VK_ASTC;
                        (index / 2, [AstcChannel::Unorm, AstcChannel::UnormSrgb][index as usize % 2])
                    }
                    _ => return None,
                };
                Some(Self::Astc { block: *AstcBlock::ALL.get(block as usize)?, channel })
            }
        }

        /// Converts a [`TextureFormat`] to that of the `wgpu` in scope, whatever its version.
        ///
        /// ```ignore
        /// let format: wgpu::TextureFormat = asset_runtime::wgpu_format!(texture.format());
        /// ```
        #[macro_export]
        macro_rules! wgpu_format {
            ($format:expr) => {
                match $format {
                    $($crate::TextureFormat::$name => wgpu::TextureFormat::$name,)*
                    $crate::TextureFormat::Astc { block, channel } => wgpu::TextureFormat::Astc {
                        block: match block {
                            $($crate::AstcBlock::$block => wgpu::AstcBlock::$block,)*
                        },
                        channel: match channel {
                            $crate::AstcChannel::Unorm => wgpu::AstcChannel::Unorm,
                            $crate::AstcChannel::UnormSrgb => wgpu::AstcChannel::UnormSrgb,
                            $crate::AstcChannel::Hdr => wgpu::AstcChannel::Hdr,
                        },
                    },
                }
            };
        }
    };
}

const FIRST_VK_ASTC: u32 = 157;
const FIRST_VK_ASTC_HDR: u32 = 1_000_066_000;

formats! {
    // The `VkFormat`, the side of a block, and its bytes.
    plain {
        R8Unorm = 9, 1, 1, "One 8-bit channel.";
        Rg8Unorm = 16, 1, 2, "Two 8-bit channels.";
        Rgba8Unorm = 37, 1, 4, "Four 8-bit channels.";
        Rgba8UnormSrgb = 43, 1, 4, "8-bit sRGB colour with alpha.";
        R16Unorm = 70, 1, 2, "One 16-bit channel.";
        R16Float = 76, 1, 2, "One 16-bit float.";
        Rg16Unorm = 77, 1, 4, "Two 16-bit channels.";
        Rg16Float = 83, 1, 4, "Two 16-bit floats.";
        Rgba16Unorm = 91, 1, 8, "Four 16-bit channels.";
        Rgba16Float = 97, 1, 8, "Four 16-bit floats.";
        R32Float = 100, 1, 4, "One 32-bit float.";
        Rg32Float = 103, 1, 8, "Two 32-bit floats.";
        Rgba32Float = 109, 1, 16, "Four 32-bit floats.";
        Rg11b10Ufloat = 122, 1, 4, "Three small unsigned floats.";
        Rgb9e5Ufloat = 123, 1, 4, "Three unsigned floats that share an exponent.";
        Bc1RgbaUnorm = 133, 4, 8, "BC1: three channels and a cut-out.";
        Bc1RgbaUnormSrgb = 134, 4, 8, "BC1: sRGB colour and a cut-out.";
        Bc2RgbaUnorm = 135, 4, 16, "BC2: three channels and 4-bit alpha.";
        Bc2RgbaUnormSrgb = 136, 4, 16, "BC2: sRGB colour and 4-bit alpha.";
        Bc3RgbaUnorm = 137, 4, 16, "BC3: four channels.";
        Bc3RgbaUnormSrgb = 138, 4, 16, "BC3: sRGB colour with alpha.";
        Bc4RUnorm = 139, 4, 8, "BC4: one channel.";
        Bc4RSnorm = 140, 4, 8, "BC4: one signed channel.";
        Bc5RgUnorm = 141, 4, 16, "BC5: two channels, such as the X and Y of a normal.";
        Bc5RgSnorm = 142, 4, 16, "BC5: two signed channels.";
        Bc6hRgbUfloat = 143, 4, 16, "BC6H: three unsigned floats.";
        Bc6hRgbFloat = 144, 4, 16, "BC6H: three signed floats.";
        Bc7RgbaUnorm = 145, 4, 16, "BC7: four channels.";
        Bc7RgbaUnormSrgb = 146, 4, 16, "BC7: sRGB colour with alpha.";
        Etc2Rgb8Unorm = 147, 4, 8, "ETC2: three channels.";
        Etc2Rgb8UnormSrgb = 148, 4, 8, "ETC2: sRGB colour.";
        Etc2Rgb8A1Unorm = 149, 4, 8, "ETC2: three channels and a cut-out.";
        Etc2Rgb8A1UnormSrgb = 150, 4, 8, "ETC2: sRGB colour and a cut-out.";
        Etc2Rgba8Unorm = 151, 4, 16, "ETC2: four channels.";
        Etc2Rgba8UnormSrgb = 152, 4, 16, "ETC2: sRGB colour with alpha.";
        EacR11Unorm = 153, 4, 8, "EAC: one channel.";
        EacR11Snorm = 154, 4, 8, "EAC: one signed channel.";
        EacRg11Unorm = 155, 4, 16, "EAC: two channels, such as the X and Y of a normal.";
        EacRg11Snorm = 156, 4, 16, "EAC: two signed channels.";
    }
    srgb {
        Rgba8Unorm => Rgba8UnormSrgb,
        Bc1RgbaUnorm => Bc1RgbaUnormSrgb,
        Bc2RgbaUnorm => Bc2RgbaUnormSrgb,
        Bc3RgbaUnorm => Bc3RgbaUnormSrgb,
        Bc7RgbaUnorm => Bc7RgbaUnormSrgb,
        Etc2Rgb8Unorm => Etc2Rgb8UnormSrgb,
        Etc2Rgb8A1Unorm => Etc2Rgb8A1UnormSrgb,
        Etc2Rgba8Unorm => Etc2Rgba8UnormSrgb,
    }
    astc {
        B4x4 = 4 x 4,
        B5x4 = 5 x 4,
        B5x5 = 5 x 5,
        B6x5 = 6 x 5,
        B6x6 = 6 x 6,
        B8x5 = 8 x 5,
        B8x6 = 8 x 6,
        B8x8 = 8 x 8,
        B10x5 = 10 x 5,
        B10x6 = 10 x 6,
        B10x8 = 10 x 8,
        B10x10 = 10 x 10,
        B12x10 = 12 x 10,
        B12x12 = 12 x 12,
    }
}

#[cfg(feature = "wgpu")]
impl From<TextureFormat> for wgpu::TextureFormat {
    fn from(format: TextureFormat) -> Self {
        wgpu_format!(format)
    }
}

/// What the values in an ASTC texture mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum AstcChannel {
    /// Numbers from 0 to 1.
    Unorm,
    /// sRGB colour with alpha.
    UnormSrgb,
    /// Floats.
    Hdr,
}

impl TextureFormat {
    /// Whether the GPU removes the sRGB curve as it samples.
    pub fn is_srgb(self) -> bool {
        self != self.with_srgb(false)
    }

    /// Whether texels are stored in blocks, which a GPU reads only with the matching feature.
    pub const fn is_compressed(self) -> bool {
        self.block_dimensions().0 > 1
    }

    /// The bytes in one row of blocks, for a level that is `width` texels wide.
    pub const fn bytes_per_row(self, width: u32) -> u32 {
        width.div_ceil(self.block_dimensions().0) * self.block_bytes()
    }

    /// The rows of blocks in a level that is `height` texels high.
    pub const fn rows(self, height: u32) -> u32 {
        height.div_ceil(self.block_dimensions().1)
    }

    /// The bytes in one layer or face of this size.
    pub const fn image_bytes(self, width: u32, height: u32) -> usize {
        self.bytes_per_row(width) as usize * self.rows(height) as usize
    }
}

//! An animation clip: a row of a model's tables, or the header of an animation product.

#![allow(missing_docs, reason = "the views document what each field means")]

use bytemuck::{Pod, Zeroable};

use super::{Span, Str};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Clip {
    pub name: Str,
    pub props: Str,
    pub duration: f32,
    pub channels: Span<Channel>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Channel {
    /// The node's index in the model of the same source.
    pub node: u32,
    pub node_name: Str,
    pub earlier_namesakes: u32,
    pub property: u16,
    pub interpolation: u16,
    pub times: Span<f32>,
    pub values: Span<f32>,
}

impl Channel {
    pub const TRANSLATION: u16 = 0;
    pub const ROTATION: u16 = 1;
    pub const SCALE: u16 = 2;
    pub const MORPH_WEIGHTS: u16 = 3;

    pub const STEP: u16 = 0;
    pub const LINEAR: u16 = 1;
    pub const CUBIC_SPLINE: u16 = 2;
}

//! Animation clips, and the poses that they give.

mod channel;
mod pose;

pub use channel::{Channel, Interpolation, Keys};
pub use pose::Pose;

use super::parts::debug_by;
use crate::layout::{clip as layout, header};
use crate::product::Product;
use crate::{Parts, Props};

/// One animation clip, as an asset of its own.
///
/// ```
/// # use asset_runtime::{Animation, Handle, Matrix, Model};
/// # fn example(hero: Handle<Model>, run: Handle<Animation>, seconds: f32) {
/// let (model, run) = (hero.get(), run.get());
/// let mut pose = model.pose();
/// run.sample(seconds % run.duration(), &mut pose);
/// let world = pose.world_matrices();
/// for skin in model.skins() {
///     let joints: Vec<Matrix> = skin.joint_matrices(world).collect();
/// }
/// # }
/// ```
#[derive(Debug, Clone)]
pub struct Animation(pub(crate) Product);

impl Animation {
    /// The same view that a model gives of its clips.
    pub fn clip(&self) -> Clip<'_> {
        Clip::new(self.0.bytes(), header(self.0.bytes()))
    }

    /// See [`Clip::duration`].
    pub fn duration(&self) -> f32 {
        self.clip().duration()
    }

    /// See [`Clip::sample`].
    pub fn sample(&self, time: f32, pose: &mut Pose) {
        self.clip().sample(time, pose);
    }
}

/// An animation clip, borrowed from a [`Model`](crate::Model) or an [`Animation`].
#[derive(Clone, Copy)]
pub struct Clip<'a> {
    block: &'a [u8],
    record: &'a layout::Clip,
}

debug_by!(Clip: name, duration);

impl<'a> Clip<'a> {
    pub(super) fn new(block: &'a [u8], record: &'a layout::Clip) -> Self {
        Self { block, record }
    }

    /// The artist's name for it, which may be empty.
    pub fn name(self) -> &'a str {
        self.record.name.read(self.block)
    }

    /// Its user-defined properties.
    pub fn props(self) -> Props<'a> {
        Props::new(self.record.props.read(self.block))
    }

    /// The time of the last key, in seconds.
    pub fn duration(self) -> f32 {
        self.record.duration
    }

    /// The keys of each property that it animates.
    pub fn channels(self) -> impl Parts<Channel<'a>> {
        let block = self.block;
        self.record.channels.read(block).iter().map(move |record| Channel { block, record })
    }

    /// Sets what the clip animates to its value at `time` seconds, and leaves the rest of the pose
    /// alone. The first and last keys hold before and after the clip. Nothing is allocated.
    ///
    /// Nodes are matched by name, so a clip also plays on a model from another file that has the
    /// same skeleton. A channel whose node the model lacks is skipped.
    pub fn sample(self, time: f32, pose: &mut Pose) {
        for channel in self.channels() {
            if let Some((local, weights)) = pose.target(channel) {
                channel.sample(time, local, weights);
            }
        }
    }
}

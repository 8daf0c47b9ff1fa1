//! Curves that repeat or run on past their keys. ufbx bakes only what lies between the keys, so
//! whatever such a curve moves is sampled at each frame.

use std::collections::HashMap;
use std::ops::Range;

use ufbx::{AnimCurve, BakedKeyFlags, BakedVec3, ExtrapolationMode};

use super::super::limits::Budget;
use crate::diagnostic::Result;

/// What one sample is charged: more than its bytes, so that the budget bounds the time too.
const SAMPLE_COST: usize = 256;

pub(super) struct Cycles<'a> {
    take: &'a ufbx::AnimStack,
    seconds: Range<f64>,
    frame_rate: f64,
    /// By ufbx's number, the elements that move while one of their curves has no keys.
    elements: HashMap<u32, &'a ufbx::Element>,
}

impl<'a> Cycles<'a> {
    pub fn of(take: &'a ufbx::AnimStack, seconds: Range<f64>, frame_rate: f64) -> Self {
        let runs_on = |curve: &AnimCurve| {
            let ends = [
                (curve.pre_extrapolation.mode, seconds.start < curve.min_time),
                (curve.post_extrapolation.mode, curve.max_time < seconds.end),
            ];
            ends.iter().any(|&(mode, is_played)| is_played && mode != ExtrapolationMode::Constant)
        };
        let elements = (take.layers.iter().flat_map(|layer| &layer.anim_props))
            .filter(|prop| prop.anim_value.curves.iter().flatten().any(|curve| runs_on(curve)))
            .map(|prop| (prop.element.element_id, &*prop.element))
            .collect();
        Self { take, seconds, frame_rate, elements }
    }

    /// The time of each frame, if the baked keys of `node` fall short.
    pub fn frames_of(&self, node: &ufbx::Node, budget: &Budget) -> Result<Option<Vec<f64>>> {
        // A node may hold its parent's scale, or make up for it.
        let follows_parent =
            node.is_scale_helper || node.original_inherit_mode != ufbx::InheritMode::Normal;
        let parent = node.parent.as_deref().filter(|_| follows_parent);
        let runs_on = parent
            .into_iter()
            .chain([node])
            .any(|it| self.elements.contains_key(&it.element.element_id));
        runs_on.then(|| self.frames(budget)).transpose()
    }

    /// A key in percent at each frame, for each blend channel whose baked keys fall short.
    pub fn sliders(&self, budget: &Budget) -> Result<Vec<(u32, Vec<BakedVec3>)>> {
        let sample = |slider: &ufbx::BlendChannel| {
            let key = |time| {
                let x = slider.evaluate_blend_weight(&self.take.anim, time) * 100.0;
                let value = ufbx::Vec3 { x, y: 0.0, z: 0.0 };
                BakedVec3 { time, value, flags: BakedKeyFlags::NONE }
            };
            Ok((slider.element.element_id, self.frames(budget)?.into_iter().map(key).collect()))
        };
        self.elements.values().filter_map(|it| ufbx::as_blend_channel(it)).map(sample).collect()
    }

    fn frames(&self, budget: &Budget) -> Result<Vec<f64>> {
        let Range { start, end } = self.seconds;
        let last = ((end - start) * self.frame_rate).round() as usize;
        budget.spend(last.saturating_add(1), SAMPLE_COST)?;
        Ok((0..=last).map(|frame| start + frame as f64 / self.frame_rate).collect())
    }
}

//! The player's keys, and recordings of them.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::Result;
use crate::car::Controls;

/// Those of W, A, S and D that are held.
pub type Keys = BTreeSet<char>;

pub fn controls(keys: &Keys) -> Controls {
    let axis = |more, less| f32::from(keys.contains(&more)) - f32::from(keys.contains(&less));
    Controls { throttle: axis('W', 'S'), steering: axis('A', 'D') }
}

/// Runs of steps with the same keys. In a file, each is a line such as `45 AW`.
#[derive(Default)]
pub struct Recording(pub Vec<(u16, Keys)>);

impl Recording {
    pub fn push(&mut self, keys: &Keys) {
        match self.0.last_mut() {
            Some((steps, held)) if held == keys && *steps < u16::MAX => *steps += 1,
            _ => self.0.push((1, keys.clone())),
        }
    }

    pub fn save(&self, file: &Path) -> Result {
        let line = |(steps, keys): &(_, _)| format!("{steps} {}\n", String::from_iter(keys));
        crate::write(file, String::from_iter(self.0.iter().map(line)).as_bytes())
    }

    pub fn load(file: &Path) -> Result<Self> {
        let name = file.display();
        let text = fs::read_to_string(file).map_err(|why| format!("cannot read {name}: {why}"))?;
        let runs = (1..).zip(text.lines()).map(|(number, line)| {
            let (steps, keys) = line.split_once(' ').unwrap_or((line, ""));
            match steps.parse() {
                Ok(steps) if keys.chars().all(|key| "WASD".contains(key)) => {
                    Ok((steps, keys.chars().collect()))
                }
                _ => Err(format!("{name}:{number}: expected steps and keys, such as `45 AW`")),
            }
        });
        Ok(Self(runs.collect::<std::result::Result<_, _>>()?))
    }
}

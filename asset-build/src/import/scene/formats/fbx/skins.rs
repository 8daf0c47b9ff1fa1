//! Skins. FBX calls a joint and its weights a cluster.

use std::collections::HashMap;

use super::super::limits::Budget;
use super::{id_of, values};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::scene::graph::{Id, Influences, Joint, Node, Scene, Skin};

/// What all instances of a skinned mesh share.
pub(super) struct Weights {
    name: String,
    joints: Vec<Joint>,
    /// One for each of the mesh's positions.
    influences: Vec<Influences>,
    /// Whether some vertex has no weight. Those follow the mesh's own node, as one more joint.
    needs_own_node: bool,
}

impl Weights {
    /// `None` if no joint moves the mesh.
    pub fn of(mesh: &ufbx::Mesh) -> Result<Option<Self>> {
        let Some(skin) = mesh.skin_deformers.first() else { return Ok(None) };
        if skin.clusters.len() > usize::from(u16::MAX) {
            return Err(Diagnostic::new(format!("its skin has more than {} joints", u16::MAX))
                .hint("split the mesh"));
        }

        // A node may be a joint only once.
        let mut joints: Vec<Joint> = Vec::new();
        let mut numbers = HashMap::new();
        let joint_of_cluster: Vec<Option<u16>> = (skin.clusters.iter())
            .map(|cluster| {
                let node = id_of(cluster.bone_node.as_ref()?)?;
                Some(*numbers.entry(node).or_insert_with(|| {
                    joints.push(Joint {
                        node,
                        inverse_bind: values::matrix(&cluster.geometry_to_bone),
                    });
                    joints.len() as u16 - 1
                }))
            })
            .collect();
        let own_node = joints.len() as u16;

        let of_vertex = |vertex: usize| {
            let ufbx::SkinVertex { weight_begin, num_weights, .. } = *skin.vertices.get(vertex)?;
            let weights =
                skin.weights.get(weight_begin as usize..)?.iter().take(num_weights as usize);
            Influences::heaviest(weights.filter_map(|it| {
                Some(((*joint_of_cluster.get(it.cluster_index as usize)?)?, it.weight as f32))
            }))
        };
        let given: Vec<Option<Influences>> = (0..mesh.vertices.len()).map(of_vertex).collect();
        let rigid = Influences { joints: [own_node, 0, 0, 0], weights: [1.0, 0.0, 0.0, 0.0] };
        Ok(given.iter().any(Option::is_some).then(|| Self {
            name: skin.element.name.to_string(),
            joints,
            influences: given.iter().map(|it| it.unwrap_or(rigid)).collect(),
            needs_own_node: given.contains(&None),
        }))
    }

    pub fn gather(&self, positions: &[u32]) -> Vec<Influences> {
        positions.iter().map(|&position| self.influences[position as usize]).collect()
    }

    /// The skin of one instance.
    pub fn skin(
        &self,
        scene: &mut Scene,
        id: Id<Node>,
        node: &ufbx::Node,
        budget: &Budget,
    ) -> Result<Skin> {
        budget.spend(self.joints.len(), size_of::<Joint>())?;
        let mut joints = self.joints.clone();
        if self.needs_own_node {
            let node_id = match joints.iter().any(|joint| joint.node == id) {
                true => {
                    let name = format!("unweighted of {}", scene[id].name);
                    scene.add_node(Node { name, parent: Some(id), ..Node::default() })
                }
                false => id,
            };
            joints.push(Joint {
                node: node_id,
                inverse_bind: values::matrix(&node.geometry_to_node),
            });
        }
        Ok(Skin { name: self.name.clone(), joints })
    }
}

//! What a model draws, worked out as a game's vertex shader would.

use asset_runtime::{Model, Pose};
use glam::{Mat3, Mat4, Vec3};

/// Triangles in the model's space, counter-clockwise from the front.
pub struct Shape {
    pub triangles: Vec<[Vec3; 3]>,
    pub normals: Vec<[Vec3; 3]>,
}

impl Shape {
    pub fn of(model: &Model) -> Self {
        Self::posed(model.pose())
    }

    /// The model with all its clips at `time`, or only the one called `name`.
    pub fn at(model: &Model, name: Option<&str>, time: f32) -> Self {
        let mut pose = model.pose();
        let clips = model.clips().filter(|clip| name.is_none_or(|name| clip.name() == name));
        assert_ne!(clips.map(|clip| clip.sample(time, &mut pose)).count(), 0, "no clip {name:?}");
        Self::posed(pose)
    }

    fn posed(mut pose: Pose) -> Self {
        let (model, world) = (pose.model().clone(), pose.world_matrices().to_vec());
        let mut shape = Self { triangles: Vec::new(), normals: Vec::new() };
        for (node, primitive) in model.primitives() {
            let joints = node.skin().map(|skin| skin.joint_matrices(&world).collect::<Vec<_>>());
            let matrix = |vertex: usize| match &joints {
                None => Mat4::from_cols_array_2d(&world[node.index()]),
                Some(joints) => (primitive.joints().unwrap()[vertex].into_iter())
                    .zip(primitive.weights().unwrap()[vertex])
                    .map(|(it, weight)| Mat4::from_cols_array_2d(&joints[usize::from(it)]) * weight)
                    .sum(),
            };
            let vertex = |vertex: u32| {
                let vertex = vertex as usize;
                let mut position = Vec3::from(primitive.positions()[vertex]);
                let mut normal = Vec3::from(primitive.normals().unwrap()[vertex]);
                for (deltas, weight) in primitive.morph_deltas().zip(pose.morph_weights(node)) {
                    position += Vec3::from(deltas.positions[vertex]) * weight;
                    normal += deltas.normals.map_or(Vec3::ZERO, |it| it[vertex].into()) * weight;
                }
                let for_normals = Mat3::from_mat4(matrix(vertex)).inverse().transpose();
                (matrix(vertex).transform_point3(position), (for_normals * normal).normalize())
            };
            for mut triangle in primitive.triangles() {
                if matrix(triangle[0] as usize).determinant() < 0.0 {
                    triangle.reverse();
                }
                let corners = triangle.map(vertex);
                shape.triangles.push(corners.map(|(position, _)| position));
                shape.normals.push(corners.map(|(_, normal)| normal));
            }
        }
        shape
    }

    /// Each triangle's normal, times its area.
    pub fn faces(&self) -> impl Iterator<Item = Vec3> {
        self.triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a) / 2.0)
    }

    pub fn area(&self) -> f32 {
        self.faces().map(Vec3::length).sum()
    }

    /// Negative if the shape is inside out.
    pub fn volume(&self) -> f32 {
        self.triangles.iter().map(|&[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
    }

    pub fn bounds(&self) -> [Vec3; 2] {
        let points = || self.triangles.iter().flatten().copied();
        [points().reduce(Vec3::min).unwrap(), points().reduce(Vec3::max).unwrap()]
    }

    /// How far the bounds are from the other's, as a share of their size.
    pub fn bounds_error(&self, other: &Self) -> f32 {
        let ([low, high], [other_low, other_high]) = (self.bounds(), other.bounds());
        let error = (low - other_low).abs().max((high - other_high).abs());
        error.max_element() / (other_high - other_low).max_element()
    }

    /// The furthest that a vertex of either is from all of the other's, as a share of their size.
    pub fn vertex_error(&self, other: &Self) -> f32 {
        self.error(other, 0.0)
    }

    /// Like [`Shape::vertex_error`], where a normal that is off by one degree counts as 0.001.
    pub fn shading_error(&self, other: &Self) -> f32 {
        self.error(other, 0.001 / 1.0_f32.to_radians())
    }

    fn error(&self, other: &Self, normal_weight: f32) -> f32 {
        let [low, high] = other.bounds();
        let [ours, theirs] = [self, other].map(|shape| {
            let corners = shape.triangles.iter().flatten().zip(shape.normals.iter().flatten());
            let mut vertices: Vec<Vertex> = corners
                .map(|(position, normal)| {
                    [position / (high - low).max_element(), normal * normal_weight]
                })
                .collect();
            vertices.sort_by(|a, b| a[0].x.total_cmp(&b[0].x));
            vertices.dedup();
            vertices
        });
        let furthest =
            |from: &[Vertex], to| from.iter().map(|&it| distance(it, to)).fold(0.0, f32::max);
        furthest(&ours, &theirs).max(furthest(&theirs, &ours))
    }
}

/// A position and a normal.
type Vertex = [Vec3; 2];

/// To the nearest of `others`, which are sorted by X.
fn distance([position, normal]: Vertex, others: &[Vertex]) -> f32 {
    let (left, right) = others.split_at(others.partition_point(|it| it[0].x < position.x));
    let mut nearest = f32::INFINITY;
    for side in [&mut left.iter().rev() as &mut dyn Iterator<Item = &Vertex>, &mut right.iter()] {
        for other in side {
            if (other[0].x - position.x).abs() > nearest {
                break;
            }
            nearest = nearest.min(other[0].distance(position) + other[1].distance(normal));
        }
    }
    nearest
}

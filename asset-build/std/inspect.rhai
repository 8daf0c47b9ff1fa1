//! Describes the scene in the data `scene`, and exports no model. `cargo assets inspect` shows this.

fn update_manifest(scene, manifest) {
    manifest.skip_default();
}

fn export_products(scene, manifest, out) {
    let nodes = [];
    let depths = #{};
    for node in scene.nodes {
        let depth = if node.parent == () { 0 } else { depths[`${node.parent.id}`] + 1 };
        depths[`${node.id}`] = depth;
        nodes.push(named(node) + #{
            depth: depth, transform: node.transform, skinned: node.skinned, animated: node.animated,
            mesh: node.mesh?.name, light: node.light?.name, camera: node.camera?.name,
        });
    }
    out.data("scene", #{
        scene: named(scene) + #{ bounds: scene.bounds },
        nodes: nodes,
        meshes: scene.meshes.map(|it| named(it) + #{
            vertex_count: it.vertex_count, triangle_count: it.triangle_count,
            morph_targets: it.morph_targets, materials: it.materials.map(|material| material.name),
        }),
        materials: scene.materials.map(|it| named(it) + #{
            base_color: it.base_color, metallic: it.metallic, roughness: it.roughness,
            emissive: it.emissive, alpha: it.alpha, double_sided: it.double_sided,
            base_color_texture: it.base_color_texture, normal_texture: it.normal_texture,
            metallic_roughness_texture: it.metallic_roughness_texture,
            occlusion_texture: it.occlusion_texture, emissive_texture: it.emissive_texture,
            extensions: it.extensions,
        }),
        lights: scene.lights.map(|it| named(it) + #{
            kind: it.kind, color: it.color, intensity: it.intensity, range: it.range, cone: it.cone,
        }),
        cameras: scene.cameras.map(|it| named(it) + #{ kind: it.kind, projection: it.projection }),
        clips: scene.clips.map(|it| named(it) + #{ duration: it.duration }),
    });
}

fn named(item) {
    #{ name: item.name, props: item.props }
}

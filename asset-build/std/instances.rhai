//! One mesh for each distinct piece of geometry, labelled by the first node that shows it, and the
//! prefab `instances`, which has an entity for each node.

fn update_manifest(scene, manifest) {
    let prefab = manifest.prefab("instances");
    let meshes = #{};
    for node in scene.nodes {
        let source = node.mesh;
        if source == () {
            prefab.entity(node);
            continue;
        }
        // Each node may pose a skinned or morphing mesh in its own way.
        let is_posed = node.skinned || !source.morph_targets.is_empty();
        let key = if is_posed { `node ${node.id}` } else { source.key };
        if key !in meshes {
            meshes[key] = manifest.mesh(manifest.free_label(node.name), node, #{ freeze: node.skinned });
        }
        prefab.entity(node, #{ mesh: meshes[key] });
    }
}

//! One mesh for each node that has one, labelled by the node's name and in the node's own space.

fn update_manifest(scene, manifest) {
    for node in scene.nodes {
        if node.mesh != () {
            manifest.mesh(manifest.free_label(node.name), node, #{ freeze: node.skinned });
        }
    }
}

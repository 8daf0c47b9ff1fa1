// The file puts every weapon in his hands at once.
fn update_manifest(scene, manifest) {
    for node in scene.find("*Sword*") + scene.find("*Shield") {
        if node.name !in ["1H_Sword", "Badge_Shield"] {
            node.remove();
        }
    }
}

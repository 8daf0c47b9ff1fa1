// Turns each scene in `cars/` into a prefab and a collider.

import "scripts/lamps" as lamps;

fn update_manifest(scene, manifest) {
    manifest.skip_default();
    manifest.collider("bumper", "Bumper", #{ shape: "capsule" });
    let body = scene.node("Body");
    lamps::add(manifest.prefab("car").entity(body, #{ mesh: manifest.mesh("body", body) }), body);
}

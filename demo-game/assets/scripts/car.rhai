// Turns each scene in `cars/` into a prefab.

import "scripts/lamps" as lamps;

fn update_manifest(scene, manifest) {
    manifest.skip_default();
    let car = manifest.prefab("car");
    car.entity("Body", #{ mesh: manifest.mesh("body", scene.find("Body")) });
    lamps::add(scene, car);
}

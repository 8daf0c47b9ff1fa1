fn update_manifest(scene, manifest) {
    let both = manifest.mesh("both", ["Lacquered", "Glass"], #{ space: "scene", freeze: true });
    let pair = manifest.prefab("pair");
    pair.entity("Mirror", #{ transform: #{ scale: [-1, 1, 1] } })
        .entity("Still", #{ mesh: both })
        .component("Horn", #{ sound: asset("beep.wav") })
        .component("Motor", #{ side: 7 });
    pair.entity("Moving", #{ model: manifest.model, transform: #{ translation: [0, 0, 5] } });
}

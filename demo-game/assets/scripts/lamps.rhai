// Gives a prefab a lamp for each `Bulb`, with the custom properties that the artist set on it.
fn add(scene, prefab) {
    for bulb in scene.find("Bulb*") {
        prefab.entity(bulb.name, #{ transform: bulb.world })
            .component("Lamp", #{ lumens: bulb.props.lumens ?? 800, spread: bulb.props.spread ?? 70 });
    }
}

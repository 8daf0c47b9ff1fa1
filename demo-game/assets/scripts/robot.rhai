// Turns each scene in `robots/` into a prefab with an entity for each node. Its model has the clips.

import "scripts/lamps" as lamps;

fn update_manifest(scene, manifest) {
    manifest.collider("collider", "Base", #{ shape: "box", space: "scene" });
    let robot = manifest.prefab("robot");
    for node in scene.nodes {
        let entity = robot.entity(node);
        if node.mesh != () {
            entity.mesh = manifest.mesh(manifest.free_label(node.name), node);
        }
        let props = node.props;
        if "motor" in props {
            entity.component("Motor", #{ rpm: props.rpm });
        }
        if "sensor" in props {
            entity.component("Sensor", #{ range: props.range });
        }
        if "lumens" in props {
            entity.component("Lamp", lamps::lamp(node));
        }
    }
}

//! Makes a file one prop: `mesh` with levels of detail, `collider`, and a `prefab` that holds both.
//! Hints in the names of nodes say what is drawn, at which level, and what collides.

const LODS = [0.5, 0.25, 0.1];

// Unreal's hints. These nodes only collide.
const PREFIXES = #{ "ucx_": "convex_hull", "ubx_": "box", "usp_": "sphere", "ucp_": "capsule" };

// Godot's hints.
const SUFFIXES = #{
    col: #{ shape: "mesh" },
    colonly: #{ shape: "mesh", hidden: true },
    convcol: #{ shape: "convex_hull" },
    convcolonly: #{ shape: "convex_hull", hidden: true },
    noimp: #{ hidden: true },
};

fn update_manifest(scene, manifest) {
    // By the name before `_LOD`: the nodes of each level.
    let families = #{};
    // By shape: the nodes that collide.
    let solids = #{};
    let hints = #{};
    let helpers = [];
    let moves = false;
    for node in scene.nodes {
        let parent = node.parent;
        let hint = read_hints(node, if parent != () { hints[`${parent.id}`] });
        hints[`${node.id}`] = hint;
        moves |= node.animated;
        if hint.hidden || hint.level > 0 {
            helpers.push(node);
        }
        if node.mesh == () {
            continue;
        }
        if hint.shape != () {
            if hint.shape !in solids {
                solids[hint.shape] = [];
            }
            solids[hint.shape].push(node);
        }
        if !hint.hidden {
            if hint.family !in families {
                families[hint.family] = [];
            }
            families[hint.family].pad(hint.level + 1, []);
            families[hint.family][hint.level].push(node);
            moves |= node.skinned || !node.mesh.morph_targets.is_empty();
        }
    }

    let entity = manifest.prefab("prefab").entity(scene.path.stem());
    let levels = levels_of(families.values());
    if !levels.is_empty() {
        let drawn = levels.shift();
        let mesh = manifest.mesh("mesh", drawn, #{ space: "scene", freeze: true, levels: levels });
        if levels.is_empty() && mesh.lods.is_empty() {
            mesh.lods = global::LODS;
        }
        // Only the model can play clips.
        if moves && !scene.clips.is_empty() {
            entity.model = manifest.model;
        } else {
            entity.mesh = mesh;
        }
        if solids.is_empty() {
            solids.mesh = drawn;
        }
    }
    for shape in solids.keys() {
        let options = #{ shape: shape, each: shape != "mesh" };
        if entity.collider == () {
            entity.collider = manifest.collider("collider", solids[shape], options + #{ space: "scene" });
        } else {
            entity.collider.add(solids[shape], options);
        }
    }
    // The model shows what the mesh does at full detail.
    for node in helpers {
        node.remove();
    }
}

/// What a node's name says. A node is hidden with its parent, and shares its level.
private fn read_hints(node, inherited) {
    let name = node.name.to_lower();
    // Blender tells copies apart by a suffix such as `.001`.
    let copy = name.split_rev(".", 2);
    if copy.len() == 2 && is_number(copy[0]) {
        name = copy[1];
    }
    let hint = #{ family: name, level: inherited?.level ?? 0, hidden: inherited?.hidden ?? false };
    if inherited?.grouped ?? false {
        hint += #{ family: inherited.family, grouped: true };
    }
    if hint.hidden {
        hint.shape = inherited.shape;
    }

    let shape = global::PREFIXES[name.sub_string(0, 4)];
    if shape != () {
        hint += #{ shape: shape, hidden: true };
    }
    let suffix = name.split_rev("-", 2);
    if suffix.len() == 2 && suffix[0] in global::SUFFIXES {
        hint += global::SUFFIXES[suffix[0]];
        name = suffix[1];
        if hint.grouped == () {
            hint.family = name;
        }
    }
    let level = name.split_rev("_lod", 2);
    if level.len() == 2 && is_number(level[0]) && level[0].len() <= 2 {
        hint += #{ family: level[1], level: parse_int(level[0]), grouped: true };
    }
    // FBX has groups of levels, and hidden nodes, of its own.
    let props = node.props;
    if type_of(props.lod) == "i64" && props.lod in 0..100 {
        hint += #{ family: `group ${node.parent?.id}`, level: props.lod, grouped: true };
    } else if props.visible == false && hint.level == 0 {
        hint.hidden = true;
    }
    hint
}

private fn is_number(text) {
    for letter in text {
        if letter < '0' || letter > '9' {
            return false;
        }
    }
    !text.is_empty()
}

/// The nodes of each level of the whole prop. A family that runs out of levels keeps its coarsest.
private fn levels_of(families) {
    let families = families.map(|family| family.filter(|nodes| !nodes.is_empty()));
    let levels = [];
    for level in 0..families.reduce(|most, family| max(most, family.len()), 0) {
        let nodes = [];
        for family in families {
            nodes += family[min(level, family.len() - 1)];
        }
        levels.push(nodes);
    }
    levels
}

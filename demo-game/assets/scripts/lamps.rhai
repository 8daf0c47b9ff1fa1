// The `Lamp` component for a bulb, from the custom properties that the artist set on it.
fn lamp(bulb) {
    let props = bulb.props;
    #{ lumens: props.lumens, spread: props.spread ?? 70, color: props.color ?? [1.0, 0.68, 0.36] }
}

// Gives `entity` the lamps of the bulbs below `node`.
fn add(entity, node) {
    for bulb in node.find("Bulb*") {
        entity.entity(bulb.name, #{ transform: bulb.relative_to(node) }).component("Lamp", lamp(bulb));
    }
}

// Draws the report. Names come from users' files, so they only ever become text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const { survey, thumbnails, errors, warnings } = JSON.parse(byId("data").textContent);

const ROWS_SHOWN = 500;
const SLOWEST_SHOWN = 8;
const FOLDER_TITLE = 18;
const LANE = 26;
const HUES = { texture: 205, atlas: 185, sprite: 170, model: 30, mesh: 45, collider: 60, prefab: 15, animation: 345, shader: 275, data: 130, sound: 310, font: 95, text: 150, bytes: 240 };

const colour = (kind) => (kind in HUES ? `hsl(${HUES[kind]} 70% 74%)` : "#bbb");
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const time = (seconds) => (seconds < 1 ? `${(seconds * 1000).toFixed(1)} ms` : `${seconds.toFixed(2)} s`);

function size(bytes) {
  const power = Math.floor(Math.log2(bytes) / 10);
  return power > 0 ? `${(bytes / 1024 ** power).toFixed(1)} ${"KMGT"[power - 1]}iB` : `${bytes} B`;
}

function element(tag, { style, ...properties }, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  Object.assign(made.style, style);
  made.append(...children);
  return made;
}

// A section with nothing to show is hidden.
function fill(id, children, isEmpty = children.length === 0) {
  byId(id).replaceChildren(...children);
  byId(id).closest("section").hidden = isEmpty;
}

// Each column has a title, a cell, and a value to sort by. Numbers sort from the largest.
function table(id, items, columns, sortedBy, shown = ROWS_SHOWN) {
  const { value } = columns[sortedBy];
  const order = (a, b) => (typeof a === "number" ? b - a : a.localeCompare(b, "en", { numeric: true }));
  const className = (column) => (column.isNumber ? "number" : "");
  const heading = (column, index) => {
    const onclick = () => table(id, items, columns, index, shown);
    const title = column.value ? element("button", { onclick }, column.title) : column.title;
    return element("th", { className: className(column), ariaSort: index === sortedBy ? "other" : null }, title);
  };
  const row = (item) => element("tr", {}, ...columns.map((it) => element("td", { className: className(it) }, ...[it.cell(item)].flat())));
  const rows = items.toSorted((a, b) => order(value(a), value(b))).slice(0, shown).map(row);
  if (items.length > shown) {
    const more = element("button", { onclick: () => table(id, items, columns, sortedBy, shown + ROWS_SHOWN) }, `Show more (${items.length - shown} left)`);
    rows.push(element("tr", {}, element("td", { colSpan: columns.length }, more)));
  }
  fill(id, [element("tr", {}, ...columns.map(heading)), ...rows], items.length === 0);
}

const text = (title, value) => ({ title, value, cell: value });
const number = (title, value, spell) => ({ title, value, isNumber: true, cell: (it) => (value(it) ? spell(value(it)) : "") });

function tree(assets, measure) {
  const node = (name) => ({ name, value: 0, children: new Map() });
  const root = node("");
  for (const asset of assets.filter((it) => it[measure] > 0)) {
    const folders = asset.path.split(/[?#]/)[0].split("/").slice(0, -1);
    let parent = root;
    for (const name of folders.map((it) => `${it}/`)) {
      parent.value += asset[measure];
      parent = parent.children.get(name) ?? parent.children.set(name, node(name)).get(name);
    }
    parent.value += asset[measure];
    const name = asset.path.slice(sum(folders, (it) => it.length + 1));
    parent.children.set(name, { name, value: asset[measure], asset });
  }
  return root;
}

// Bruls, Huizing and van Wijk, "Squarified Treemaps", 2000.
function* squarify(nodes, [x, y, width, height]) {
  const scale = (width * height) / sum(nodes, (it) => it.value);
  const area = (index) => nodes[index].value * scale;
  for (let start = 0, end; start < nodes.length; start = end) {
    const side = Math.min(width, height);
    const worst = (total, last) => Math.max((side ** 2 * area(start)) / total ** 2, total ** 2 / (side ** 2 * area(last)));
    let total = area(start);
    for (end = start + 1; end < nodes.length && worst(total + area(end), end) <= worst(total, end - 1); end++) {
      total += area(end);
    }
    const [depth, isColumn] = [total / side, width >= height];
    for (let index = start, along = 0; index < end; along += area(index++) / depth) {
      const length = area(index) / depth;
      yield [nodes[index], isColumn ? [x, y + along, depth, length] : [x + along, y, length, depth]];
    }
    [x, y, width, height] = isColumn ? [x + depth, y, width - depth, height] : [x, y + depth, width, height - depth];
  }
}

function* tiles(folder, bounds, path) {
  const nodes = [...folder.children.values()].sort((a, b) => b.value - a.value);
  for (const [node, [x, y, width, height]] of squarify(nodes, bounds)) {
    if (width < 1 || height < 1) continue;
    const style = { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px`, background: node.asset && colour(node.asset.kind) };
    const hasRoom = width > 48 && height > (node.asset ? 1 : 2) * FOLDER_TITLE;
    const onclick = () => search(path + node.name);
    const properties = { style, onclick, className: node.asset ? "" : "folder", title: `${path}${node.name}\n${size(node.value)}` };
    yield element("div", properties, hasRoom ? `${node.name} ${size(node.value)}` : "");
    if (!node.asset) {
      const inner = hasRoom ? [x + 3, y + FOLDER_TITLE, width - 6, height - FOLDER_TITLE - 3] : [x, y, width, height];
      yield* tiles(node, inner, path + node.name);
    }
  }
}

// Steps that overlapped in time lie in different lanes.
function drawTimeline(isFound) {
  const laneEnds = [];
  let idle = 0;
  const placed = survey.steps.map((step) => {
    idle = Math.max(idle, step.start - Math.max(0, ...laneEnds));
    const start = step.start - idle;
    const free = laneEnds.findIndex((end) => end <= start + 1e-6);
    const lane = free < 0 ? laneEnds.length : free;
    laneEnds[lane] = start + step.seconds;
    return { step, start, lane };
  });
  const length = Math.max(...laneEnds);
  const share = (seconds) => `${(100 * seconds) / length}%`;
  const bars = placed.map(({ step, start, lane }) => {
    const style = { left: share(start), width: share(step.seconds), top: `${lane * LANE}px`, background: colour(step.kind), opacity: isFound(step) ? 1 : 0.2 };
    return element("div", { style, title: [step.name, time(step.seconds), ...step.scripts].join("\n") }, step.seconds > length / 20 ? step.name : "");
  });
  fill("timeline", bars);
  byId("timeline").style.height = `${laneEnds.length * LANE}px`;
}

function draw() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const matches = (...fields) => words.every((word) => fields.join(" ").toLowerCase().includes(word));
  const isFound = (step) => matches(step.name, step.kind, step.scripts);
  const assets = survey.assets.filter((it) => matches(it.path, it.constant, it.kind, it.format));
  const steps = survey.steps.filter(isFound);
  const equals = [...Map.groupBy(assets, (it) => it.hash).values()];
  const stored = equals.map(([first]) => first);

  const totals = {
    assets: assets.length.toLocaleString("en"),
    stored: size(sum(stored, (it) => it.bytes)),
    "GPU memory, all loaded": size(sum(assets, (it) => it.gpu_bytes)),
    "to cook, all steps added up": time(sum(steps, (it) => it.seconds)),
  };
  byId("totals").replaceChildren(...Object.entries(totals).map(([name, value]) => element("div", {}, element("b", {}, value), name)));

  const faults = (texts, className) => texts.filter((it) => matches(it)).map((it) => element("pre", { className }, it));
  fill("faults", [...faults(errors, "error"), ...faults(warnings, "warning")]);

  const measure = byId("measure").value;
  const measured = measure === "bytes" ? stored : assets;
  const kinds = [...Map.groupBy(measured.filter((it) => it[measure] > 0), (it) => it.kind)];
  const key = ([kind, all]) => element("span", { style: { background: colour(kind) } }, `${kind} ${size(sum(all, (it) => it[measure]))}`);
  fill("legend", kinds.map(key), assets.length === 0);
  const { clientWidth, clientHeight } = byId("treemap");
  byId("treemap").replaceChildren(...tiles(tree(measured, measure), [0, 0, clientWidth, clientHeight], ""));

  drawTimeline(isFound);
  table("steps", steps, [text("Step", (it) => it.name), text("Scripts", (it) => it.scripts.join(", ")), number("Time", (it) => it.seconds, time)], 2, SLOWEST_SHOWN);

  const scripts = Object.entries(survey.script_times).filter(([path]) => matches(path));
  table("scripts", scripts, [text("Script", ([path]) => path), number("Runs", ([, [runs]]) => runs, String), number("Time", ([, [, seconds]]) => seconds, time)], 2);

  // A sprite's or a prefab's bytes may be equal while the assets that they point to differ.
  const alike = Map.groupBy(assets, (it) => JSON.stringify([it.hash, it.depends_on]));
  const duplicates = [...alike.values()].filter((it) => it.length > 1);
  const paths = { title: "Assets", cell: (all) => all.map((it) => element("div", {}, it.path)) };
  table("duplicates", duplicates, [paths, number("Each", ([it]) => it.bytes, size)], 1, SLOWEST_SHOWN);

  const picture = ({ path }) => (Object.hasOwn(thumbnails, path) ? element("img", { alt: "", src: `data:image/png;base64,${thumbnails[path]}` }) : "");
  const details = (it) => (it.size ? `${it.size.join(" × ")} ${it.format}` : it.triangles ? `${it.triangles.toLocaleString("en")} triangles` : "");
  const columns = [
    { title: "", cell: picture },
    { ...text("Path", (it) => it.path), cell: (it) => [it.path, element("small", {}, it.constant ?? "")] },
    text("Kind", (it) => it.kind),
    text("Details", details),
    number("Stored", (it) => it.bytes, size),
    number("GPU", (it) => it.gpu_bytes, size),
  ];
  table("assets", assets, columns, 4);
}

function search(words) {
  byId("search").value = words;
  draw();
}

byId("search").oninput = byId("measure").onchange = window.onresize = draw;
search(decodeURIComponent(location.hash.slice(1)));

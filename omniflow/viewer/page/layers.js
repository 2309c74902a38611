// The layer buttons and their colour keys.

import { readAddress, remember } from "./address.js";
import { byId, choice, fillButtons, make } from "./dom.js";

const FILLS = [
  { name: "picture", label: "Picture", key: "1" },
  { name: "flow_forward", label: "Forward flow", key: "2" },
  { name: "flow_backward", label: "Backward flow", key: "3" },
  { name: "instances", label: "Instances", key: "4" },
  { name: "classes", label: "Classes", key: "5" },
  { name: "depth", label: "Depth", key: "6" },
];
const OVERLAYS = [
  { name: "skeletons", label: "Skeletons", key: "S" },
  { name: "boxes", label: "Boxes", key: "B" },
  { name: "occluded_forward", label: "Occluded forward", key: "O" },
  { name: "occluded_backward", label: "Occluded backward", key: "P" },
];
const opacity = byId("opacity");
let clip = null;
let onChange = null;

const chosen = () => (readAddress().layers ?? "skeletons,boxes").split(",").filter(Boolean);
const isFill = (name) => FILLS.some((fill) => fill.name === name);

/** The layers to paint: those chosen that the clip has. */
export const layerQuery = () => ({ layers: chosen().filter((name) => clip.layers.includes(name)), opacity: opacity.value });

export function swatch(label, colour, className = "swatch") {
  const dot = make("span", { className });
  dot.style.color = colour;
  return make("span", {}, dot, label);
}

function fillKey(fill) {
  const swatches = (colours) => Object.entries(colours).map(([label, colour]) => swatch(label, colour));
  const figure = (className, src, ...caption) =>
    make("figure", { className }, make("img", { src, alt: "Colour key" }), make("figcaption", {}, ...caption));
  if (fill.startsWith("flow")) return [figure("wheel", "flow-key.png", `The rim is ${clip.flow_scale} px a frame`)];
  if (fill === "depth") return [figure("ramp", "depth-key.png", ...clip.depth_range.map((end) => make("span", {}, `${end} m`)))];
  return swatches({ classes: clip.colours.classes, instances: clip.colours.people }[fill] ?? {});
}

function overlayKey(name) {
  const { joints, occluded } = clip.colours;
  if (name === "skeletons") return [swatch("left", joints.left), swatch("right", joints.right), swatch("hidden", joints.hidden, "swatch ring")];
  if (name === "occluded_forward") return [swatch("not in the next frame", occluded.forward)];
  if (name === "occluded_backward") return [swatch("not in the previous frame", occluded.backward)];
  return [];
}

function draw() {
  const { layers } = layerQuery();
  const fill = layers.find(isFill) ?? "picture";
  const button = ({ name, label, key }) => {
    const element = choice(label, make("kbd", {}, key), name === fill || layers.includes(name), () => choose(name));
    return Object.assign(element, { id: `layer-${name}`, disabled: name !== "picture" && !clip.layers.includes(name) });
  };
  fillButtons(byId("fills"), FILLS.map(button));
  fillButtons(byId("overlays"), OVERLAYS.map(button));
  opacity.disabled = fill === "picture";
  byId("key").replaceChildren(...fillKey(fill));
  byId("overlay-key").replaceChildren(...layers.flatMap(overlayKey));
}

function choose(name) {
  const before = chosen();
  const kept = before.filter((other) => (isFill(name) ? !isFill(other) : other !== name));
  const adds = isFill(name) ? name !== "picture" : !before.includes(name);
  remember({ layers: (adds ? [...kept, name] : kept).join(",") });
  draw();
  onChange();
}

export function showLayers(shownClip, changed) {
  [clip, onChange] = [shownClip, changed];
  draw();
}

/** The button that a key presses, if any. */
export function layerButton(key) {
  return byId(`layer-${[...FILLS, ...OVERLAYS].find((layer) => layer.key === key.toUpperCase())?.name}`);
}

opacity.value = 0.85;
opacity.oninput = () => onChange();

// The values under the cursor, and the facts of the clip.

import { byId, fillList, getJson } from "./dom.js";

let shown = null; // the clip, frame and person on the screen
let cursor = null;
let asking = false;
let stale = false;

const signed = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(3)}`;

function describe(values) {
  if (!("x" in values)) return [];
  const flow = (direction) => {
    const vector = values[`flow_${direction}`];
    return vector && `${vector.map(signed).join(", ")}${values[`occluded_${direction}`] ? " occluded" : " px"}`;
  };
  return Object.entries({
    pixel: `${values.x}, ${values.y}${values.outside ? " (outside the circle)" : ""}`,
    RGB: values.rgb?.join(", "),
    object: values.classes && `${values.classes}, id ${values.instances}`,
    depth: values.depth && `${values.depth.toFixed(3)} m`,
    forward: flow("forward"),
    backward: flow("backward"),
    joint: values.joint && `${values.joint.name.replace("_", " ")}, ${values.joint.visibility}`,
  }).filter(([, text]) => text);
}

/** One question at a time, and always about the latest place. */
async function ask() {
  stale = asking;
  if (!cursor || !shown) return fillList(byId("values"), [["pixel", "Point at either picture"]]);
  if (asking) return;
  asking = true;
  const { clip, frame, person } = shown;
  const [width, height] = cursor.close ? clip.close_up : [clip.width, clip.height];
  const query = { x: cursor.across * width - 0.5, y: cursor.down * height - 0.5, ...(cursor.close && { person }) };
  const values = await getJson(`clips/${clip.index}/frames/${frame}/values`, query).catch(() => ({}));
  asking = false;
  if (cursor) fillList(byId("values"), describe(values));
  if (stale) ask();
}

export function inspect(clip, frame, person) {
  shown = { clip, frame, person };
  ask();
}

function flatten(value, name) {
  if (Array.isArray(value) && value.every((item) => typeof item !== "object")) return [[name, value.map(short).join(", ")]];
  if (value === null || typeof value !== "object") return [[name, short(value)]];
  return Object.entries(value).flatMap(([key, inner]) => flatten(inner, `${name} ${key.replaceAll("_", " ")}`.trim()));
}

const short = (value) => String(typeof value === "number" && !Number.isInteger(value) ? +value.toPrecision(3) : value);

export function showFacts(clip, person) {
  const { action, source, performer, start, key, end, filler, details } = clip.people[person];
  fillList(byId("facts"), [
    ["action", action],
    ["its frames", `${start} to ${end}, key ${key}`],
    ["source", filler ? `${source} (filler)` : source],
    ["performer", performer],
    ["room", clip.origin === "real" ? `${clip.room} (real)` : `${clip.room}, seed ${clip.seed}`],
    ["video", `${clip.width} × ${clip.height}, ${short(clip.fps)} fps`],
    ["lens", clip.lens],
  ]);
  fillList(byId("details"), [...flatten(details, ""), ...flatten(clip.details, "")]);
}

for (const canvas of [byId("whole"), byId("close-up")]) {
  canvas.onpointermove = (event) => {
    const box = canvas.getBoundingClientRect();
    const zoom = Math.min(box.width / canvas.width, box.height / canvas.height); // the picture is centred in its box
    cursor = {
      across: 0.5 + (event.clientX - box.left - box.width / 2) / (zoom * canvas.width),
      down: 0.5 + (event.clientY - box.top - box.height / 2) / (zoom * canvas.height),
      close: canvas.id === "close-up",
    };
    ask();
  };
  canvas.onpointerleave = () => {
    cursor = null;
    ask();
  };
}

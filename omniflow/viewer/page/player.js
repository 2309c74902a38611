// Plays one clip at its own rate. The clock waits for a frame that has not arrived, so none is shown late.

import { go, readAddress, remember } from "./address.js";
import { byId, fillButtons, getJson, make, showTrouble } from "./dom.js";
import { Frames } from "./frames.js";
import { inspect, showFacts } from "./inspector.js";
import { layerButton, layerQuery, showLayers, swatch } from "./layers.js";

const canvases = [byId("whole"), byId("close-up")];
let opened = null; // the index asked for, from before its clip arrives
let neighbours = [];
let clip = null;
let frames = null;
let person = 0;
let position = 0; // in frames, with a fraction while playing
let playing = false;
let lastTick = 0;
let painted = null;
let painting = false;
let animation = 0;

const current = () => Math.floor(position);

function reload() {
  if (!clip) return;
  const stage = byId("stage");
  const zoom = Math.min(stage.clientWidth / clip.width, stage.clientHeight / clip.height) * Math.min(devicePixelRatio, 1.5);
  const size = Math.min(1536, 64 * Math.max(2, Math.ceil((zoom * Math.max(clip.width, clip.height)) / 64)));
  const query = { ...layerQuery(), size, person };
  if (frames?.clip === clip && JSON.stringify(frames.query) === JSON.stringify(query)) return;
  frames?.stop();
  frames = new Frames(clip, query, showTrouble);
  frames.want(current());
}

async function paint(pictures, frame) {
  [painted, painting] = [pictures, true];
  const shownClip = clip;
  const bitmaps = await Promise.all(pictures.map((blob) => createImageBitmap(blob))).finally(() => (painting = false));
  if (clip !== shownClip) return;
  canvases.forEach((canvas, which) => {
    if (bitmaps[which]) Object.assign(canvas, { width: bitmaps[which].width, height: bitmaps[which].height });
    canvas.getContext("bitmaprenderer").transferFromImageBitmap(bitmaps[which] ?? null);
  });
  byId("whole").dataset.frame = frame;
  inspect(clip, frame, person);
}

function moveTo(next) {
  position = next;
  frames.want(current());
  byId("scrubber").value = current();
  byId("counter").value = `${current()} / ${clip.frames - 1} · ${(current() / clip.fps).toFixed(2)} s`;
}

function tick(now) {
  animation = requestAnimationFrame(tick);
  const elapsed = Math.min(now - lastTick, 250) / 1000;
  lastTick = now;
  if (playing && frames.at(current())) {
    const next = (position + elapsed * clip.fps * byId("speed").value) % clip.frames;
    if (frames.at(Math.floor(next))) moveTo(next);
    else if (frames.at((current() + 1) % clip.frames)) moveTo((current() + 1) % clip.frames);
  }
  const pictures = frames.at(current());
  if (pictures && pictures !== painted && !painting) paint(pictures, current());
}

function setPlaying(wanted) {
  playing = wanted && clip.frames > 1;
  byId("play").ariaLabel = playing ? "Pause" : "Play";
}

const rememberFrame = () => remember({ frame: playing ? null : current() });

function seek(frame) {
  setPlaying(false);
  moveTo(Math.max(0, Math.min(clip.frames - 1, frame)));
}

function choosePerson(chosen) {
  person = chosen;
  const buttons = Object.values(clip.colours.people).map((colour, each) =>
    make("button", { ariaPressed: String(each === person), onclick: () => choosePerson(each) }, swatch(each + 1, colour)));
  fillButtons(byId("people"), buttons.length > 1 ? buttons : []);
  const along = (frame) => `${(100 * frame) / Math.max(1, clip.frames - 1)}%`;
  const { start, key, end } = clip.people[person];
  Object.assign(byId("action-span").style, { left: along(start), width: along(end - start) });
  byId("key-moment").style.left = along(key);
  showFacts(clip, person);
  reload();
}

function showNeighbours(shown) {
  const place = shown.findIndex((each) => each.index === opened);
  neighbours = place < 0 ? [] : [shown[place - 1], shown[place + 1]];
  byId("previous-clip").disabled = !neighbours[0];
  byId("next-clip").disabled = !neighbours[1];
  byId("clip-position").textContent = place < 0 ? "" : `${place + 1} of ${shown.length.toLocaleString("en")}`;
}

function stop() {
  cancelAnimationFrame(animation);
  frames?.stop();
  clip = frames = null;
  showTrouble(null);
}

function showTitle({ action = "", split = "", name = "" }) {
  byId("clip-action").textContent = action;
  byId("clip-split").textContent = byId("clip-split").dataset.split = split;
  byId("clip-name").textContent = name && `clip ${name}`;
}

export async function openPlayer(index, shown) {
  const isNew = !Object.is(opened, index);
  opened = index;
  showNeighbours(shown);
  if (!isNew) return clip && (showLayers(clip, reload), reload());
  stop();
  byId("player").hidden = false;
  const loaded = await getJson(`clips/${index}`).catch((error) => error);
  if (!Object.is(opened, index)) return;
  stop();
  byId("player").classList.toggle("empty", loaded instanceof Error);
  if (loaded instanceof Error) return showTitle({}), showTrouble(loaded);
  clip = loaded;
  const frame = Number.parseInt(readAddress().frame, 10);
  position = Math.max(0, Math.min(clip.frames - 1, frame || 0));
  byId("scrubber").max = clip.frames - 1;
  showTitle(clip);
  showLayers(clip, reload);
  choosePerson(0);
  moveTo(position);
  setPlaying(Number.isNaN(frame) && !matchMedia("(prefers-reduced-motion: reduce)").matches);
  animation = requestAnimationFrame(tick);
}

export function closePlayer() {
  if (opened === null) return;
  stop();
  opened = null;
  byId("player").hidden = true;
}

const visit = (neighbour) => neighbour && go({ clip: neighbour.index, frame: null });
byId("back").onclick = () => go({ clip: null, frame: null });
byId("previous-clip").onclick = () => visit(neighbours[0]);
byId("next-clip").onclick = () => visit(neighbours[1]);
byId("play").onclick = () => (setPlaying(!playing), rememberFrame());
byId("scrubber").oninput = (event) => seek(event.target.valueAsNumber);
byId("scrubber").onchange = rememberFrame;
byId("speed").onchange = (event) => event.target.blur();
new ResizeObserver(reload).observe(byId("stage"));

function actionFor({ key, shiftKey }) {
  const press = (button) => button && (() => button.click());
  const buttons = { Escape: "back", ArrowUp: "previous-clip", ArrowDown: "next-clip" };
  if (key in buttons) return press(byId(buttons[key]));
  if (!clip) return null;
  const step = shiftKey ? 10 : 1;
  const moment = clip.people[person].key;
  const target = { ArrowLeft: current() - step, ArrowRight: current() + step, Home: 0, End: clip.frames, k: moment, K: moment }[key];
  if (target !== undefined) return () => seek(target);
  return press(key === " " ? byId("play") : layerButton(key));
}

addEventListener("keydown", (event) => {
  const ownsArrows = event.key.startsWith("Arrow") && event.target.matches("select, #opacity:focus-visible");
  const action = opened !== null && !(event.ctrlKey || event.metaKey || event.altKey || ownsArrows) && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});
addEventListener("keyup", (event) => {
  if (!clip) return;
  if (event.key === " ") event.preventDefault(); // or Firefox would also press the button that has the focus
  rememberFrame(); // not on every repeat of a held key: browsers limit how often the address may change
});

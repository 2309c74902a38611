import { go, readAddress } from "./address.js";
import { byId, choice, fillButtons, getJson, make, showTrouble } from "./dom.js";
import { showCards } from "./grid.js";
import { closePlayer, openPlayer } from "./player.js";

const POLL_MS = 3000;
const SPLIT_ORDER = ["train", "val", "test"];
let clips = null;
let run = "";
let drawnFilter = null;

const matches = (clip, filter) => ["action", "split"].every((key) => !filter[key] || clip[key] === filter[key]);

function drawFilter(key, group, filter, order) {
  const counts = new Map(clips.filter((clip) => clip[key]).map((clip) => [clip[key], 0]));
  const candidates = clips.filter((clip) => matches(clip, { ...filter, [key]: null }));
  for (const clip of candidates) if (clip[key]) counts.set(clip[key], counts.get(clip[key]) + 1);
  const button = (value, count) => {
    const note = make("span", { className: "quiet" }, count.toLocaleString("en"));
    return choice(value ?? "all", note, (filter[key] ?? null) === value, () => go({ [key]: value }));
  };
  const values = [...counts.keys()].sort(order);
  fillButtons(group, [button(null, candidates.length), ...values.map((value) => button(value, counts.get(value)))]);
}

function draw() {
  if (!clips) return;
  const address = readAddress();
  const filter = { action: address.action, split: address.split };
  const shown = clips.filter((clip) => matches(clip, filter));
  drawFilter("split", byId("splits"), filter, (a, b) => SPLIT_ORDER.indexOf(a) - SPLIT_ORDER.indexOf(b));
  drawFilter("action", byId("actions"), filter);
  if (drawnFilter !== JSON.stringify(filter)) byId("scroller").scrollTop = 0;
  drawnFilter = JSON.stringify(filter);
  showCards(shown, run);
  byId("no-clips").hidden = shown.length > 0;
  byId("no-clips").textContent = clips.length ? "No clip matches." : "Clips appear here as they are finished.";
  byId("browse").inert = "clip" in address;
  if ("clip" in address) openPlayer(Number(address.clip), shown);
  else closePlayer();
}

async function refresh() {
  const set = await getJson("set", { known: clips?.length ?? -1 });
  if (run && run !== set.run) return location.reload();
  run = set.run;
  if (set.clips) {
    clips = set.clips.map(([index, action, split, frames]) => ({ index, action, split, frames }));
    draw();
  }
  const unfinished = clips.length < set.planned;
  const total = unfinished ? ` of ${set.planned.toLocaleString("en")}` : "";
  document.title = `${set.name} · OmniFlow`;
  byId("set-name").textContent = set.name;
  const noun = clips.length === 1 && !unfinished ? "clip" : "clips";
  byId("set-status").textContent = `${clips.length.toLocaleString("en")}${total} ${noun}${unfinished ? " so far" : ""}`;
  Object.assign(byId("set-progress"), { hidden: !unfinished, max: set.planned || 1, value: clips.length });
}

async function poll(failedBefore) {
  let failure = null;
  if (!clips || !document.hidden) await refresh().catch((error) => (failure = error));
  if (failure || failedBefore) showTrouble(failure);
  setTimeout(poll, POLL_MS, failure);
}

addEventListener("hashchange", draw);
poll();

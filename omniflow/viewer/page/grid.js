// Only the cards in sight exist, so the grid is as quick with 10,000 clips as with ten.

import { addressWith } from "./address.js";
import { byId, make } from "./dom.js";

const NARROWEST = 290;
const MARGIN = 7;
const CAPTION = 36;
const SETTLE_MS = 60; // cards that only fly past never ask for their picture
const scroller = byId("scroller");
const grid = byId("grid");
const cards = new Map();
let clips = [];
let run = "";

function makeCard(clip) {
  const picture = make("img", { alt: "", onload: () => picture.classList.add("loaded") });
  setTimeout(() => picture.isConnected && (picture.src = `api/clips/${clip.index}/thumbnail?run=${run}`), SETTLE_MS);
  const split = make("span", { className: "split", hidden: !clip.split }, clip.split);
  split.dataset.split = clip.split;
  const note = make("span", { className: "quiet" }, `#${clip.index}`);
  const caption = make("div", {}, make("b", {}, clip.action ?? "cannot be read"), split, note);
  return make("a", { className: "card", title: clip.frames ? `${clip.action}, ${clip.frames} frames` : "" }, picture, caption);
}

function layOut() {
  const columns = Math.max(1, Math.floor(grid.clientWidth / NARROWEST));
  const width = grid.clientWidth / columns;
  const height = Math.round(((width - 2 * MARGIN) * 4) / 7) + CAPTION + 2 * MARGIN;
  grid.style.height = `${Math.ceil(clips.length / columns) * height}px`;
  const first = Math.max(0, Math.floor(scroller.scrollTop / height) - 1) * columns;
  const inSight = clips.slice(first, first + (Math.ceil(scroller.clientHeight / height) + 3) * columns);
  const wanted = new Set(inSight.map((clip) => clip.index));
  for (const [index, card] of cards) {
    if (wanted.has(index)) continue;
    card.remove();
    cards.delete(index);
  }
  inSight.forEach((clip, offset) => {
    if (!cards.has(clip.index)) {
      cards.set(clip.index, makeCard(clip));
      grid.insertBefore(cards.get(clip.index), grid.children[offset] ?? null); // in order, for the Tab key
    }
    const card = cards.get(clip.index);
    card.href = addressWith({ clip: clip.index, frame: null });
    Object.assign(card.style, {
      left: `${(offset % columns) * width + MARGIN}px`,
      top: `${Math.floor((first + offset) / columns) * height + MARGIN}px`,
      width: `${width - 2 * MARGIN}px`,
      height: `${height - 2 * MARGIN}px`,
    });
  });
}

export function showCards(shownClips, serverRun) {
  [clips, run] = [shownClips, serverRun];
  layOut();
}

scroller.addEventListener("scroll", layOut, { passive: true });
new ResizeObserver(layOut).observe(scroller);

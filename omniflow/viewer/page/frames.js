// Fetches and keeps the pictures of one clip with one choice of layers.

import { get } from "./dom.js";

const AT_ONCE = 3; // leaves connections free for the values under the cursor
const KEPT = 400;
const BEHIND = 40;

export class Frames {
  #pictures = new Map();
  #loading = new Set();
  #position = 0;
  #stopped = false;

  constructor(clip, query, onError) {
    Object.assign(this, { clip, query, onError });
  }

  /** The whole picture and the close-up as JPEG blobs, if they have arrived. */
  at(frame) {
    return this.#pictures.get(frame);
  }

  /** Load from this frame on, wrapping round as the player does. */
  want(frame) {
    this.#position = frame;
    const count = this.clip.frames;
    for (const held of this.#pictures.keys()) {
      const ahead = (held - frame + count) % count;
      if (ahead >= KEPT && ahead < count - BEHIND) this.#pictures.delete(held);
    }
    for (let ahead = 0; ahead < Math.min(count, KEPT) && this.#loading.size < AT_ONCE && !this.#stopped; ahead++) {
      const next = (frame + ahead) % count;
      if (!this.#pictures.has(next) && !this.#loading.has(next)) this.#load(next);
    }
  }

  stop() {
    this.#stopped = true;
  }

  async #load(frame) {
    this.#loading.add(frame);
    try {
      const response = await get(`clips/${this.clip.index}/frames/${frame}`, this.query);
      const offset = Number(response.headers.get("Close-Up-Offset"));
      const both = await response.arrayBuffer();
      const parts = [both.slice(0, offset), both.slice(offset)];
      this.#pictures.set(frame, parts.map((part) => new Blob([part], { type: "image/jpeg" })));
    } catch (error) {
      this.#pictures.set(frame, []); // the other frames still play
      if (!this.#stopped) this.onError(error);
    }
    this.#loading.delete(frame);
    this.want(this.#position);
  }
}

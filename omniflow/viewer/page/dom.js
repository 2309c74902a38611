// Small helpers. Text only ever enters the page as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function choice(label, note, pressed, onclick) {
  return make("button", { ariaPressed: String(pressed), title: label, onclick }, make("span", {}, label), note);
}

/** Replace a group of buttons, and keep the keyboard's place in it. */
export function fillButtons(group, buttons) {
  const focused = [...group.children].indexOf(document.activeElement);
  group.replaceChildren(...buttons);
  buttons[focused]?.focus();
}

export function fillList(list, pairs) {
  list.replaceChildren(...pairs.flatMap(([term, text]) => [make("dt", {}, term), make("dd", {}, text)]));
}

export function showTrouble(error) {
  byId("trouble").hidden = !error;
  byId("trouble").textContent = error?.message ?? "";
}

export async function get(path, query = {}) {
  const response = await fetch(`api/${path}?${new URLSearchParams(query)}`).catch(() => {
    throw new Error("No answer. Is `omniflow view` still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export const getJson = async (path, query) => (await get(path, query)).json();

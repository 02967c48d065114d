// Talk to the server, and put what it renders into the page.

const RETRY_MS = 400;
let leaving = new AbortController();

export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const found = event.target.closest?.(selector);
    if (found) handle(found, event);
  });
}

export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

// A request that failed. `notice` is the server's account of it, ready to be shown.
export class Refusal extends Error {
  constructor(status, notice) {
    super(notice.textContent);
    Object.assign(this, { status, notice });
  }
}

function plainNotice(text) {
  const notice = document.createElement("p");
  return Object.assign(notice, { className: "notice problem", role: "alert", textContent: text });
}

export async function ask(address, options) {
  const response = await fetch(address, options).catch((error) => {
    if (error.name === "AbortError") throw error;
    throw new Refusal(0, plainNotice("The server does not answer. Is lexbuilder serve running?"));
  });
  if (response.ok) return response;
  const text = await response.text();
  const isHtml = response.headers.get("Content-Type")?.startsWith("text/html");
  throw new Refusal(response.status, isHtml ? parse(text) : plainNotice(text));
}

// A part that needs the corpus text. It is given up when another page is shown.
export async function askForPart(address) {
  const { signal } = leaving;
  for (;;) {
    const response = await ask(address, { signal });
    if (response.status !== 202) return parse(await response.text());
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

export function report(error, place = one("#notice")) {
  if (error instanceof Refusal) place.replaceChildren(error.notice);
  else if (error.name !== "AbortError") throw error;
}

export const isBusy = () => document.body.ariaBusy === "true";

// One action at a time, so that no key decides on a page that has not been seen.
export async function exclusively(place, act) {
  if (isBusy()) return;
  document.body.ariaBusy = "true";
  try {
    await act();
  } catch (error) {
    report(error, place);
  } finally {
    document.body.ariaBusy = "false";
  }
}

export async function fetchPage(address, options) {
  const response = await ask(address, options);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return { page, url: response.url };
}

export const typedFields = (form) => all("input:not([type=hidden]), textarea", form);
export const isChanged = (field) => field.value !== field.defaultValue;

// What was typed and not saved outlasts a look at the page, as after a conflict.
function carryDrafts(page) {
  for (const form of all("dialog .fields")) {
    const fresh = page.getElementById(form.parentElement.id);
    for (const { name, value } of fresh ? typedFields(form).filter(isChanged) : []) {
      const field = one("form", fresh).elements[name];
      if (field) field.value = value;
    }
  }
}

// Loaded parts whose `data-keep` is unchanged are carried over. `detail` goes to the listeners.
export async function show(address, detail) {
  const { page, url } = await fetchPage(address);
  leaving.abort();
  leaving = new AbortController();
  const loaded = new Map(all("[data-loaded]").map((part) => [part.dataset.keep, part]));
  for (const part of all("[data-keep]", page)) {
    if (loaded.has(part.dataset.keep)) part.replaceWith(loaded.get(part.dataset.keep));
  }
  const stays = page.title === document.title;
  if (stays) carryDrafts(page);
  for (const part of [".top", "main"]) one(part).replaceWith(one(part, page));
  document.title = page.title;
  history[stays ? "replaceState" : "pushState"](null, "", url);
  if (!stays) scrollTo(0, 0);
  announce({ ...detail, stays });
}

export function announce(detail = {}) {
  document.dispatchEvent(new CustomEvent("page-shown", { detail }));
}

on("click", "[data-back]", () => history.back());
addEventListener("popstate", () => location.reload());
addEventListener("pageshow", (event) => event.persisted && location.reload());

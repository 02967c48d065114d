// Talk to the server, and put what it renders into the page.

const RETRY_MS = 400;
const NOTICE_MS = 8000;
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

export function plainNotice(text) {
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

export function tell(html) {
  one("#notice").replaceChildren(parse(html ?? ""));
  const notice = one("#notice > *");
  setTimeout(() => notice?.matches(":hover, :focus-within") || notice?.remove(), NOTICE_MS);
}

// The saves of the table's rows, one after another. `data-saving` counts those that wait.
let saves = Promise.resolve();
let waiting = 0;

export function inTurn(save) {
  document.body.dataset.saving = ++waiting;
  saves = saves
    .then(save)
    .catch(reportError)
    .then(() => (document.body.dataset.saving = --waiting));
}

// A link waits for them, and is not followed if one was refused.
on("click", "a[href]", (link, event) => {
  if (!waiting || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  exclusively(undefined, () => one("#notice .problem") ?? location.assign(link.href));
});
addEventListener("beforeunload", (event) => waiting && event.preventDefault());

export const isBusy = () => document.body.ariaBusy === "true";

// One action at a time, so that no key decides on a page that has not been seen.
export async function exclusively(place, act) {
  if (isBusy()) return;
  document.body.ariaBusy = "true";
  try {
    if (waiting) await saves;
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

// A decision may reorder a sense's translations. On the screen they keep their places and numbers.
export function keepNumbers(old, fresh) {
  for (const list of all("[data-numbered]", fresh)) {
    const before = all(`[data-numbered="${list.dataset.numbered}"] [data-name]`, old);
    const place = ({ dataset }) =>
      before.findIndex((item) => item.dataset.name === dataset.name) + 1 || before.length + 1;
    const items = all("[data-name]", list).sort((first, second) => place(first) - place(second));
    list.prepend(...items);
    items.forEach((item, index) => {
      one("kbd", item).textContent = index + 1;
      for (const { dataset } of all("[data-key]", item)) {
        dataset.key = dataset.key.replace(/\d+/, index + 1);
      }
    });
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
  if (stays && detail?.keepsNumbers) keepNumbers(document, page);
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

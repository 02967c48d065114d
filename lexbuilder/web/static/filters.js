// Bring a list up to date while its filters are typed.

import { fetchPage, on, one, report } from "./page.js";

const PAUSE_MS = 120;
let timer;
let latest = new AbortController();

async function update(form) {
  clearTimeout(timer);
  latest.abort();
  latest = new AbortController();
  const given = [...new FormData(form)].filter(([, value]) => value);
  const results = `#${form.dataset.updates}`;
  try {
    const { signal } = latest;
    const { page, url } = await fetchPage(`?${new URLSearchParams(given)}`, { signal });
    one(results).replaceWith(one(results, page));
    history.replaceState(null, "", url);
  } catch (error) {
    report(error, one(results));
  }
}

on("input", "form[data-updates]", (form) => {
  clearTimeout(timer);
  timer = setTimeout(update, PAUSE_MS, form);
});

on("submit", "form[data-updates]", async (form, event) => {
  event.preventDefault();
  await update(form);
  one("[data-row]")?.focus();
});

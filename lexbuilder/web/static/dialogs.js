// Open and close dialogs. One that is closed forgets what was typed in it.

import { exclusively, on, one } from "./page.js";

// It waits for any saves, so that a row's form opens on what they made of it.
on("click", "[data-opens]", ({ dataset }) =>
  exclusively(undefined, () => {
    const dialog = document.getElementById(dataset.opens);
    const isInRow = dialog.matches(".in-row");
    dialog.dispatchEvent(new Event("opening", { bubbles: true }));
    isInRow ? dialog.show() : dialog.showModal();
    one(dataset.field ? `[name^=${dataset.field}]` : ".fields [dir]", dialog)?.focus();
    const field = document.activeElement;
    const appends = dataset.field && !isInRow;
    field.setSelectionRange?.(appends ? field.value.length : 0, field.value.length);
  }),
);

export function close(dialog) {
  dialog.close();
  dialog.closest(".term-row")?.focus();
}

on("click", "[data-closes]", (button) => close(button.closest("dialog")));

// Not on `close`, which comes so late that the dialog may be open again.
on("opening", "dialog:not([open])", (dialog) => {
  one(".fields", dialog)?.reset();
  one(".outcome", dialog)?.replaceChildren();
});

on("keydown", "dialog textarea", (field, event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  field.form.requestSubmit(one(".primary", field.form));
});

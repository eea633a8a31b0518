/**
 * A page's scripts are loaded without `defer`, so that no browser draws it before they have arrived. They can still
 * only start once all of the page is there. What is chosen or sent before that is held back, and then repeated.
 */

/** @type {(() => void)[]} */
const held = [];
const loading = new AbortController();
const options = { capture: true, signal: loading.signal };

for (const type of ["input", "change", "submit"]) {
  addEventListener(type, holdBack, options);
}

/** @param {Event} event */
function holdBack(event) {
  const { target, type } = event;
  event.stopImmediatePropagation();
  if (event instanceof SubmitEvent && target instanceof HTMLFormElement) {
    event.preventDefault();
    held.push(() => target.requestSubmit(event.submitter));
  } else {
    held.push(() => target?.dispatchEvent(new Event(type, { bubbles: true })));
  }
}

// The window hears this after the document, on which the scripts wait for it.
addEventListener("DOMContentLoaded", () => {
  loading.abort();
  for (const repeat of held) repeat();
});

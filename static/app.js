/** The little that the managers' pages need beyond htmx. */
import "htmx.org";
import "./forms/early.js";
import "./forms/requests.js";

document.addEventListener("click", (event) => {
  const button = event.target instanceof Element ? event.target.closest("button") : null;
  if (button?.hasAttribute("data-back")) history.back();
  if (button?.hasAttribute("data-print")) print();
  if (button?.hasAttribute("data-copy")) copy(button);
});

/** @param {HTMLButtonElement} button */
function copy(button) {
  button.parentElement?.querySelector("input")?.select();
  // navigator.clipboard is missing on plain http.
  if (document.execCommand("copy")) {
    button.textContent = "Copied";
    setTimeout(() => button.replaceChildren("Copy"), 1500);
  }
}

document.addEventListener("change", (event) => {
  const field = event.target;
  if (field instanceof HTMLElement && field.hasAttribute("data-submits"))
    field.closest("form")?.requestSubmit();
});

function showLocalTimes() {
  for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
  }
}

for (const name of ["DOMContentLoaded", "htmx:after:swap", "renewed"])
  document.addEventListener(name, showLocalTimes);

/** A report's page, in the app and as a file. */
import { fetchPart, setUpBlocks } from "./report/blocks.js";
import { setUpExplorer } from "./report/explorer.js";

function openLinkedSection() {
  document
    .getElementById(location.hash.slice(1))
    ?.querySelector(":scope > details")
    ?.setAttribute("open", "");
}

/** A pruning rule and a typed limit exclude each other, so the one that was set last holds. @param {HTMLFormElement} settings */
function setUpPruning(settings) {
  for (const name of ["prune_time", "prune_keys"]) {
    const rule = settings.elements.namedItem(name);
    const limit = settings.elements.namedItem(`${name}_limit`);
    if (!(rule instanceof HTMLSelectElement && limit instanceof HTMLInputElement)) continue;
    limit.addEventListener("input", () => {
      rule.value = limit.value ? "limit" : "none";
    });
    rule.addEventListener("change", () => {
      if (rule.value !== "limit") limit.value = "";
    });
  }
}

document.addEventListener("DOMContentLoaded", () => {
  const report = /** @type {HTMLElement} */ (document.querySelector(".report"));
  const settings = /** @type {HTMLFormElement | null} */ (document.querySelector(".report-settings form"));
  const explorer = document.getElementById("explorer");

  const { systems } = setUpBlocks(report);
  if (explorer && settings) setUpExplorer(explorer, settings, systems);

  openLinkedSection();
  const rest = document.getElementById("report-rest");
  if (rest) {
    fetchPart(settings?.parentElement?.dataset.sections ?? "").then((sections) => {
      rest.replaceWith(sections);
      if (!sections.matches(".notice")) setUpBlocks(sections);
      openLinkedSection();
    });
  }
  addEventListener("hashchange", openLinkedSection);
  addEventListener("beforeprint", () => {
    for (const details of report.querySelectorAll(".report-section:not(#explorer, .lacking) > details")) {
      details.setAttribute("open", "");
      details.dispatchEvent(new Event("toggle"));
    }
  });

  if (settings) setUpPruning(settings);
});

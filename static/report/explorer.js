/** Shows the view that the explorer's fields describe, as they change. */
import { fetchPart, setUpBlocks } from "./blocks.js";

/** @param {HTMLElement} explorer @param {HTMLFormElement} settings @param {string[]} systems */
export function setUpExplorer(explorer, settings, systems) {
  const form = /** @type {HTMLFormElement} */ (explorer.querySelector("form"));
  const [description, model] = explorer.querySelectorAll("[data-view]");
  const add = /** @type {HTMLButtonElement} */ (form.querySelector("[data-add-view]"));
  const query = () => new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, `${value}`]));
  let busy = false;
  let shown = "";

  /** @param {Element} place @param {URLSearchParams} fields */
  function fetched(place, fields) {
    place.ariaBusy = "true";
    return fetchPart(`${form.action}?${fields}`);
  }

  /** @param {Element} place @param {Element} content @returns {boolean} Whether it is a view, and not a message. */
  function put(place, content) {
    place.replaceChildren(content);
    place.ariaBusy = "false";
    const isView = !content.matches(".notice");
    if (isView) setUpBlocks(content, systems);
    return isView;
  }

  /** One description is asked for at a time. The model takes longer, so it follows on its own. */
  async function update() {
    if (busy || shown === `${query()}`) return;
    busy = add.disabled = true;
    shown = `${query()}`;
    const [asked, described, modelled] = [shown, query(), query()];
    described.set("family", "none");
    modelled.set("describe", "false");
    model.replaceChildren();
    model.ariaBusy = "false";
    const isView = put(description, await fetched(description, described));
    busy = false;
    add.disabled = !isView;
    if (asked !== `${query()}`) return update();
    if (!isView || modelled.get("family") === "none") return;
    model.append("Fitting the model…");
    const content = await fetched(model, modelled);
    if (asked === shown) put(model, content);
  }

  form.addEventListener("change", update);
  const section = explorer.querySelector("details");
  section?.addEventListener("toggle", update);
  // On a slow connection, it can be opened before the end of the page has arrived.
  if (section?.open) update();
  add.addEventListener("click", () => {
    settings.reset();
    settings.append(
      Object.assign(document.createElement("input"), { type: "hidden", name: "views", value: shown }),
    );
    const count = settings.querySelectorAll("[name=views]").length;
    settings.action = `${settings.action.split("#")[0]}#view${count}`;
    settings.submit();
  });
}

/** Runs commands from keys and buttons, and lists them in the help. */

import { make, part } from "./dom.js";

/**
 * @typedef {object} Command
 * @property {string} label
 * @property {string} [keys] Such as `Ctrl+Shift+Enter`. On a Mac, Ctrl means Cmd.
 * @property {() => unknown} run
 * @property {() => unknown} [when] Whether it can run now.
 * @property {boolean} [absent] This project does not have it.
 */

const MAC = /Mac|iP(hone|ad)/.test(navigator.platform);

/** @param {string} keys */
const spelled = (keys) =>
  (MAC ? keys.replace("Ctrl", "Cmd").replace("Alt", "Option") : keys)
    .replace("ArrowUp", "↑")
    .replace("ArrowDown", "↓")
    .replace("Escape", "Esc");

/**
 * Ctrl with Alt is never a shortcut, since that is how Windows reports AltGr.
 * @param {KeyboardEvent} event
 */
function keysOf(event) {
  if (event.isComposing || event.keyCode === 229 || event.getModifierState("AltGraph")) return "";
  if (MAC && event.ctrlKey && event.key !== "Enter") return "";
  // On a layout with no Latin letters, shortcuts go by the key's place.
  const key = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace("Key", "");
  const held = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...held.filter(Boolean), key.length === 1 ? key.toUpperCase() : key].join("+");
}

/**
 * A key that is still down from answering a question must not type into the segment that has just opened.
 * Call this before anything else listens to keys.
 */
export function ignoreKeysHeldOver() {
  /** @type {EventTarget | null} */
  let pressedIn = null;
  addEventListener(
    "keydown",
    (event) => {
      if (!event.repeat) pressedIn = event.target;
      else if (event.target !== pressedIn && event.key !== "Tab") {
        event.preventDefault();
        event.stopImmediatePropagation();
      }
    },
    true,
  );
}

export class Shortcuts {
  /** Told before a command runs. @type {(name: string, at: number) => void} */
  oncommand = () => {};
  /** @type {Record<string, Command>} */
  #commands = {};
  #buttons = /** @type {NodeListOf<HTMLButtonElement>} */ (document.querySelectorAll("[data-command]"));

  /** Made before the recorder listens, so that a shortcut is never also a keystroke. */
  constructor() {
    addEventListener("keydown", (event) => this.#key(event), true);
  }

  /** @param {Record<string, Command>} commands */
  offer(commands) {
    this.#commands = commands;
    for (const button of this.#buttons) {
      const name = button.dataset.command ?? "";
      const { label, keys } = commands[name];
      button.title = keys ? `${label} (${spelled(keys)})` : label;
      button.querySelector("kbd")?.append(spelled(keys ?? ""));
      // The caret stays in the text, and a composition in progress is not cut off.
      button.onmousedown = (event) => event.preventDefault();
      button.onclick = (event) => this.#run(name, event);
    }
    const rows = Object.values(commands).filter(({ keys, absent }) => keys && !absent);
    part("shortcuts").prepend(
      ...rows.map(({ label, keys = "" }) =>
        make("div", {}, make("dt", {}, label), make("dd", {}, make("kbd", {}, spelled(keys)))),
      ),
    );
    this.refresh();
  }

  /** Show the buttons that can be used now. */
  refresh() {
    for (const button of this.#buttons) {
      const { absent, when = () => true } = this.#commands[button.dataset.command ?? ""];
      button.hidden = !!absent || !when();
    }
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (document.body.dataset.screen !== "desk" || document.querySelector("dialog[open]")) return;
    const keys = keysOf(event);
    const bound = Object.entries(this.#commands).filter(
      ([, command]) => command.keys === keys && !command.absent,
    );
    const [name] = bound.find(([, { when = () => true }]) => when()) ?? [];
    // Esc has other uses. Any other shortcut is kept from the browser even where it has nothing to do.
    if (!bound.length || (!name && keys === "Escape")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (name && !event.repeat) this.#run(name, event);
  }

  /**
   * @param {string} name
   * @param {Event} event
   */
  #run(name, event) {
    const { run, when = () => true } = this.#commands[name];
    if (!when()) return;
    this.oncommand(name, event.timeStamp);
    run();
  }
}

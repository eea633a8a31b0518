/** The editor's widget alone, with recording switched on or off by the benchmark. */

import { Glossary } from "../static/editor/glossary.js";
import { Outbox } from "../static/editor/outbox.js";
import { Recorder } from "../static/editor/recorder.js";
import { Senses } from "../static/editor/senses.js";
import { request } from "../static/editor/server.js";
import { Widget } from "../static/editor/widget.js";

window.prepared = (async () => {
  const sitting = await request("turn", { agree: document.body.dataset.terms, take_over: true });
  const outbox = new Outbox();
  await outbox.adopt();
  const recorder = new Recorder(outbox, sitting);
  const widget = new Widget(document.body, {}, recorder, new Senses(recorder), new Glossary());
  document.querySelector("main").hidden = true;
  window.openSegment = (recorded) => {
    recorder.log = undefined;
    widget.load({ ...sitting.units[0] });
    widget.allow(true);
    widget.focus();
    if (recorded) recorder.log = recorder.begin(1, widget.text, "");
  };
})();

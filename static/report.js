/** Brings a report to life: charts, downloads, and the segments behind a row. */
import { distinct, draw } from "./report/charts.js";
import { showExcerpts } from "./report/excerpts.js";

const WIDEST_CHART = 820;
const NARROWEST_CHART = 290;

/** @type {import("./report/types.js").ReportData} */
const data = JSON.parse(document.getElementById("report-data")?.textContent ?? "");
const dialog = /** @type {HTMLDialogElement} */ (document.querySelector(".report-excerpts"));

/** @param {string} name @param {string} text */
function save(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {HTMLElement} holder */
function setUpChart(holder) {
  const id = holder.dataset.chart ?? "";
  const chart = data.charts[id];
  const canvas = holder.querySelector(".report-canvas");
  if (!chart || !canvas) return;
  const views = chart.kind === "heat" ? distinct(chart.rows, 0) : [];
  const picker = document.createElement("select");
  const fitting = () => Math.max(NARROWEST_CHART, Math.min(WIDEST_CHART, canvas.clientWidth));
  let width = 0;
  const show = () => {
    const rows = views.length > 1 ? chart.rows.filter((row) => row[0] === picker.value) : chart.rows;
    width = fitting();
    canvas.replaceChildren(draw({ ...chart, rows }, data.systems, width));
  };
  if (views.length > 1) {
    picker.append(...views.map((view) => new Option(view, view)));
    picker.ariaLabel = `${chart.title}: which to show`;
    picker.addEventListener("change", show);
    canvas.before(picker);
  }
  show();
  addEventListener("resize", () => fitting() !== width && show());
  holder.querySelector("[data-download]")?.addEventListener("click", () => {
    save(`${id}.svg`, new XMLSerializer().serializeToString(canvas.children[0] ?? canvas));
  });
}

/** @param {HTMLElement} holder */
function setUpTable(holder) {
  const id = holder.dataset.table ?? "";
  const table = data.tables[id];
  holder.addEventListener("click", (event) => {
    const button = /** @type {HTMLElement} */ (event.target);
    const { download, row } = button.dataset;
    if (table && (download === "csv" || download === "tex")) save(`${id}.${download}`, table[download]);
    if (table && row) {
      const names = [...(button.closest("tr")?.querySelectorAll("bdi") ?? [])].map(
        (cell) => cell.textContent,
      );
      const excerpts = (table.excerpts[Number(row)] ?? []).flatMap((key) => data.excerpts[key] ?? []);
      showExcerpts(
        dialog,
        `${names.join(" · ")}${excerpts.length === data.mostExcerpts ? `: the first ${excerpts.length}` : ""}`,
        excerpts,
      );
    }
  });
}

for (const holder of document.querySelectorAll("[data-table]"))
  setUpTable(/** @type {HTMLElement} */ (holder));
for (const holder of document.querySelectorAll("[data-chart]"))
  setUpChart(/** @type {HTMLElement} */ (holder));

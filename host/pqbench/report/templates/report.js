"use strict";

// A cell's first line, and its number (NaN where there is none).
const textOf = (cell) => cell.firstChild?.nodeValue ?? "";
const numberOf = (cell) => parseFloat(cell.dataset.value);

// A size that is not known passes no bound.
const passes = {
  choice: (cell, wanted) => textOf(cell) === wanted,
  least: (cell, bound) => numberOf(cell) >= Number(bound),
  most: (cell, bound) => numberOf(cell) <= Number(bound),
};

function filter(view) {
  const active = [...view.querySelectorAll("[data-kind]")].filter((each) => each.value !== "");
  const rows = [...view.querySelector("tbody").rows];
  for (const row of rows) {
    row.hidden = !active.every(({ dataset, value }) =>
      passes[dataset.kind](row.cells[dataset.column], value));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  view.querySelector("output").textContent = `${shown} of ${rows.length} rows`;
}

const collator = new Intl.Collator("en", { numeric: true });

// Cells without a number go last in both directions.
function compare(a, b, sign) {
  if (!("value" in a.dataset)) return sign * collator.compare(textOf(a), textOf(b));
  const [x, y] = [numberOf(a), numberOf(b)];
  return isNaN(x) || isNaN(y) ? isNaN(x) - isNaN(y) : sign * (x - y);
}

function sort(view, header) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of view.querySelectorAll("th")) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const body = view.querySelector("tbody");
  const column = header.cellIndex;
  const rows = [...body.rows].sort((a, b) => compare(a.cells[column], b.cells[column], sign));
  body.replaceChildren();
  for (const row of rows) body.append(row);
}

for (const view of document.querySelectorAll(".view")) {
  for (const event of ["input", "change"]) view.addEventListener(event, () => filter(view));
  for (const header of view.querySelectorAll("th")) {
    header.addEventListener("click", () => sort(view, header));
  }
  filter(view);
}

// The reviewer's keys, and selecting in lists. A key only does what some button, link or field of the page does.
import { clearSelection, selected, showSelection, ticks } from "./rows.js";

const all = (selector) => [...document.querySelectorAll(selector)];
const rows = () => all(".finding-row:not(.gone)");
const focusedRow = () => document.activeElement.closest(".finding-row");
const focusRow = (row) => row?.querySelector(".finding-title").focus();

function select(chosen, checked) {
  for (const tick of chosen) tick.checked = checked;
  showSelection();
}

function moveFocus(by) {
  const list = all(".finding-row").filter((row) => row === focusedRow() || !row.matches(".gone"));
  const at = list.indexOf(focusedRow());
  const nextPage = at === list.length - 1 && by > 0 && document.querySelector('[rel="next"]');
  if (nextPage) {
    sessionStorage.focusRow = "first";
    nextPage.click();
  }
  focusRow(at < 0 ? list[0] : list[at + by]);
}

function press(key) {
  const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  const tick = focusedRow()?.querySelector('[name="finding"]:enabled');
  if (key === "x" && tick) {
    select([tick], !tick.checked);
  } else if ((key === "j" || key === "k") && rows().length > 0) {
    moveFocus(key === "j" ? 1 : -1);
  } else if (!control) {
    return false;
  } else if (control.matches("input, textarea")) {
    control.focus();
  } else if (control.closest(".bulk") && selected().length === 0) {
    if (!tick) return false;
    select([tick], true);
    control.click();
  } else {
    control.click();
  }
  return true;
}

// A second key, pressed before the next finding has appeared, must not overtake the first.
let leaving = false;
addEventListener("pageshow", () => (leaving = false));

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || leaving) return;
  const typing = event.target.matches('textarea, select, input:not([type="checkbox"])');
  const helping = document.querySelector("#keys:popover-open");
  if (event.key === "Escape" && !helping) {
    if (typing) event.target.blur();
    else clearSelection();
  }
  if (typing || localStorage.keysOff || (helping && event.key !== "?")) return;
  // A key that is held down may move through a list, but never decides twice.
  if (event.repeat && !(focusedRow() && "jk".includes(event.key))) return;
  if (press(event.key)) event.preventDefault();
});

document.addEventListener("change", ({ target }) => {
  if (target.id === "keys-off") localStorage.keysOff = target.checked ? "yes" : "";
  if (target.matches("[data-select-all]")) select(ticks(), target.checked);
  showSelection();
});

document.addEventListener("submit", (event) => {
  const undone = event.target.elements.decisions;
  if (undone) sessionStorage.focusRow = `finding-${parseInt(undone.value)}`;
  if (event.submitter?.name !== "decision") return;
  leaving = true;
  // The load may be cancelled, which no event tells of.
  setTimeout(() => (leaving = false), 5000);
  if (event.target.id !== "findings") return;
  // The list comes back with the focus on the first row that follows those decided.
  const isLeft = (row) => !row.querySelector(":checked");
  const next = rows().slice(rows().findIndex((row) => !isLeft(row))).find(isLeft) ?? rows().findLast(isLeft);
  sessionStorage.focusRow = next?.id ?? "";
});

const keysOff = document.getElementById("keys-off");
if (keysOff) keysOff.checked = Boolean(localStorage.keysOff);

const wanted = sessionStorage.focusRow === "first" ? rows()[0] : document.getElementById(sessionStorage.focusRow || location.hash.slice(1));
sessionStorage.removeItem("focusRow");
// Later than the browser's own visit to the fragment, which takes the focus away.
if (wanted?.matches(".finding-row")) addEventListener("load", () => focusRow(wanted));

// The rows of a list, and the selection among them. A selection lasts from page to page of one list, in this tab.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const idOf = (row) => Number(row.id.slice("finding-".length));
const elsewhere = () => document.getElementById("elsewhere");

// The ticks of the rows that are still in the list.
export const ticks = () => all('.finding-row:not(.gone) [name="finding"]');
export const selected = () => all('#findings [name="finding"]:checked');

// Says whether a row lies beyond the last one of a page that has a next.
export function isOnLaterPage(row, page) {
  const last = all(".finding-row", page).at(-1);
  return Boolean(page.querySelector('[rel="next"]')) && (row.dataset.urgency - last.dataset.urgency || idOf(row) - idOf(last)) < 0;
}

export function showSelection() {
  const selectAll = document.querySelector("[data-select-all]");
  if (!selectAll) return;
  for (const tick of all('.finding-row [name="finding"]')) {
    tick.disabled = Boolean(tick.closest(".gone"));
    tick.checked &&= !tick.disabled;
  }
  const here = ticks().filter((tick) => tick.checked).length;
  const away = elsewhere().children.length;
  document.getElementById("selected").textContent = `${here + away} selected${away ? `, ${away} on other pages` : ""}`;
  selectAll.checked = here > 0 && here === ticks().length;
  selectAll.indeterminate = here > 0 && !selectAll.checked;
  const { list, cursor } = elsewhere().dataset;
  sessionStorage.selection = JSON.stringify({ list, ticked: selected().map((tick) => ({ id: tick.value, cursor: tick.dataset.cursor ?? cursor })) });
}

export function clearSelection() {
  elsewhere()?.replaceChildren();
  for (const tick of ticks()) tick.checked = false;
  showSelection();
}

// Goes by the findings' numbers, never by their places. One that was ticked on this page and has left it is dropped.
function restoreSelection() {
  const { list, ticked } = JSON.parse(sessionStorage.selection ?? "{}");
  if (!document.querySelector("[data-select-all]") || list !== elsewhere().dataset.list) return;
  elsewhere().replaceChildren();
  for (const { id, cursor } of ticked) {
    const tick = ticks().find(({ value }) => value === id);
    if (tick) {
      tick.checked = true;
    } else if (cursor !== elsewhere().dataset.cursor) {
      const away = Object.assign(document.createElement("input"), { type: "checkbox", name: "finding", value: id, checked: true });
      away.dataset.cursor = cursor;
      elsewhere().append(away);
    }
  }
}

addEventListener("pageshow", () => {
  restoreSelection();
  showSelection();
});

document.addEventListener("htmx:after:swap", showSelection);

document.addEventListener("submit", ({ target, submitter }) => {
  if (submitter?.name !== "decision") return;
  const { list, ticked = [] } = JSON.parse(sessionStorage.selection ?? "{}");
  const isLeft = ({ id }) => target.id !== "findings" && !target.action.includes(`/findings/${id}/`);
  sessionStorage.selection = JSON.stringify({ list, ticked: ticked.filter(isLeft) });
});

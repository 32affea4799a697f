// The notices at the top of the window: what the last action did, and that a live region has fallen behind.

const PATIENCE = 5000;
const notices = document.getElementById("notices");

if (notices) {
  // What else sticks to the top goes below them.
  new ResizeObserver(() => document.documentElement.style.setProperty("--notices", `${notices.offsetHeight}px`)).observe(notices);
  notices.addEventListener("click", ({ target }) => target.closest("[data-dismiss]")?.closest(".banner").remove());
}

let overdue = 0;
const showStale = (stale) => (document.getElementById("stale").hidden = !stale);

// A request that hangs tells of nothing, so the time is counted from the first that has had no good answer.
document.addEventListener("htmx:before:request", (event) => {
  if (event.target.matches("[data-live]") && !event.defaultPrevented) overdue ||= setTimeout(showStale, PATIENCE, true);
});

document.addEventListener("htmx:after:request", ({ target, detail }) => {
  if (!target.matches("[data-live]") || detail.ctx.response.status !== 200) return;
  clearTimeout(overdue);
  overdue = 0;
  showStale(false);
});

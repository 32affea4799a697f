// Keeps a live region from disturbing its reader.
import { isOnLaterPage } from "./rows.js";

function holdsSelection(region) {
  const selection = getSelection();
  return !selection.isCollapsed && region.contains(selection.anchorNode);
}

// A swap would fold what the reader has opened, and take back what they have typed.
function isBeingRead(region) {
  const typed = [...region.querySelectorAll("textarea")].some((field) => field.value !== field.defaultValue);
  return typed || region.querySelector("details[open], textarea:focus") || holdsSelection(region);
}

// What a finger has touched counts as hovered long after it is lifted.
let pointerType = "";
document.addEventListener("pointerover", (event) => (pointerType = event.pointerType));

function rowsAreInUse(region) {
  return (
    region.querySelector(".finding-row :is(:focus-visible, :checked)") ||
    (pointerType !== "touch" && region.querySelector("#findings:hover"))
  );
}

// Rewrites a fresh page so that no row moves: each is brought up to date where it stands, one that has left the list
// stays there, struck out, and new ones are only counted.
function keepRowsInPlace(region, html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const fresh = page.cloneNode(true);
  if (!page.getElementById("findings")) page.getElementById("live").replaceWith(region.cloneNode(true));
  // A banner that came or went would push the rows about.
  page.getElementById("banners").replaceWith(document.getElementById("banners").cloneNode(true));
  const current = [...region.querySelectorAll(".finding-row")];
  const freshRows = [...fresh.querySelectorAll(".finding-row")];
  const arrived = freshRows.filter((row) => !document.getElementById(row.id) && !isOnLaterPage(row, region));
  const kept = current.map((row) => {
    const update = fresh.getElementById(row.id);
    if (update) return update;
    const copy = row.cloneNode(true);
    // A row may also have been pushed onto the next page.
    copy.classList.toggle("gone", !isOnLaterPage(row, fresh));
    return copy;
  });
  page.querySelector(".finding-rows").replaceChildren(...kept);
  page.getElementById("held-back").textContent = arrived.length ? `${arrived.length} new, shown when you leave the rows` : "";
  return page.documentElement.outerHTML;
}

document.addEventListener("htmx:config:request", ({ target, detail }) => {
  if (target.matches("[data-live]") && target.querySelector("#trace")) detail.ctx.request.action = location.pathname + location.search;
});

document.addEventListener("htmx:before:request", (event) => {
  if (event.target.matches("[data-live]") && (document.hidden || isBeingRead(event.target))) event.preventDefault();
});

// An error page must not replace what the reader has. A 401 asks htmx for a reload, which leads to signing in.
document.addEventListener("htmx:after:request", (event) => {
  const { ctx } = event.detail;
  const region = event.target;
  if (!region.matches("[data-live]") || ctx.response.status === 401) return;
  if (ctx.response.status !== 200 || isBeingRead(region)) event.preventDefault();
  else if (rowsAreInUse(region)) ctx.text = keepRowsInPlace(region, ctx.text);
});

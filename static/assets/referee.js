// Every page works without this file. It adds copying, and keeps live regions from disturbing their reader.
"use strict";

async function copy(source) {
  try {
    await navigator.clipboard.writeText(source.textContent);
    return "Copied";
  } catch {
    // Browsers keep the clipboard from pages on plain HTTP, so leave the text ready for the keyboard.
    getSelection().selectAllChildren(source);
    return "Selected: now copy it";
  }
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const label = button.querySelector("span");
  button.dataset.copy ||= label.textContent;
  label.textContent = await copy(button.closest(".code").querySelector("code"));
  setTimeout(() => (label.textContent = button.dataset.copy), 2000);
});

// On a phone the navigation scrolls sideways, and the current entry may lie beyond the edge.
const currentEntry = document.querySelector("#nav [aria-current]");
if (currentEntry) {
  const navigation = currentEntry.closest("nav");
  navigation.scrollLeft = currentEntry.offsetLeft - (navigation.clientWidth - currentEntry.offsetWidth) / 2;
}

// A live region holds still while one of its rows is under the pointer, or it has the focus or a selection.
function inUse(region) {
  const selection = getSelection();
  return (
    region.querySelector(":focus-visible, details[open]") ||
    (matchMedia("(hover: hover)").matches && region.querySelector(".finding-row:hover")) ||
    (!selection.isCollapsed && region.contains(selection.anchorNode))
  );
}

document.addEventListener("htmx:before:request", (event) => {
  if (event.target.matches("[data-live]") && (document.hidden || inUse(event.target))) event.preventDefault();
});

// An error page must not replace what the reader has. A 401 asks htmx for a reload, which leads to signing in.
document.addEventListener("htmx:after:request", (event) => {
  if (!event.target.matches("[data-live]")) return;
  const { status } = event.detail.ctx.response;
  if (status !== 401 && (status !== 200 || inUse(event.target))) event.preventDefault();
});

// Every page works without this file. It and the modules that it imports add keys, copying and calm live regions.
import "./keys.js";
import "./live.js";
import "./notices.js";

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

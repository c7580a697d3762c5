// The catalog's controls, keys, install commands and copy buttons. Every page can be read without it.
"use strict";

const siteAddress = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src);
/** @type {HTMLInputElement} */
const field = document.querySelector(".bar input");

// ---- The catalog ----

function readSkill(row, number) {
  const [name, id] = [...row.children].map((child) => child.textContent);
  const [tokens, dependents] = [row.dataset.tokens, row.dataset.dependents].map(Number);
  return { row, number, id, name: name.toLowerCase(), tokens, dependents };
}

// It is large, so it is fetched only when someone goes to search. It defines `search`.
function loadSearch(list) {
  const script = document.head.appendChild(document.createElement("script"));
  return new Promise((resolve) => {
    script.onload = () => resolve(Reflect.get(globalThis, "search"));
    script.onerror = () => resolve(null);
    script.src = list.dataset.search;
  });
}

const orders = {
  "": (a, b) => b.score - a.score,
  name: (a, b) => Number(a.name > b.name) - Number(a.name < b.name),
  dependents: (a, b) => b.dependents - a.dependents,
  tokens: (a, b) => b.tokens - a.tokens,
};

// The topmost folders that tell skills apart, and the one that the address asks for.
function offerFolders(select, skills, wanted) {
  const paths = skills.map((skill) => skill.id.split("/").slice(0, -1));
  let shared = 0;
  while (paths[0]?.[shared] && paths.every((path) => path[shared] === paths[0][shared])) shared++;
  const counts = new Map();
  for (const path of paths.filter((path) => path.length > shared)) {
    const folder = path.slice(0, shared + 1).join("/");
    counts.set(folder, (counts.get(folder) ?? 0) + 1);
  }
  for (const [folder, count] of counts) select.add(new Option(`${folder} (${count})`, folder));
  if (wanted && !counts.has(wanted)) select.add(new Option(wanted, wanted));
  select.value = wanted;
  select.hidden = select.length === 1;
}

function showRows(list, rows) {
  const size = Number(list.dataset.group);
  list.replaceChildren();
  for (let first = 0; first < rows.length; first += size) {
    list.appendChild(document.createElement("div")).append(...rows.slice(first, first + size));
  }
}

function describeCount(shown, all) {
  if (shown === 0) return "No skill matches.";
  if (shown === all) return "All skills";
  return `${shown.toLocaleString("en")} of ${all.toLocaleString("en")} skills`;
}

// So that Back, reloading and a copied link all give the same list.
function remember(choices, place) {
  const address = new URL(location.href);
  address.search = String(new URLSearchParams(Object.entries(choices).filter(([, value]) => value)));
  try {
    history.replaceState(place, "", address);
  } catch {
    // Some browsers refuse for a file: URL, or when it is asked too often.
  }
}

// Rows out of view have only a guessed height, so a place is a row and not a distance from the top.
function returnTo(row, top) {
  if (!row?.isConnected) return;
  row.focus({ preventScroll: true });
  const align = () => scrollBy(0, row.getBoundingClientRect().top - top);
  align();
  requestAnimationFrame(() => requestAnimationFrame(align));
}

function moveWithArrows(list, event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || (event.target !== field && !list.contains(event.target))) return;
  const stops = [field, ...list.querySelectorAll(".row")];
  stops[stops.indexOf(event.target) + step]?.focus();
  event.preventDefault();
}

async function setUpCatalog(list) {
  /** @type {HTMLElement} */
  const controls = document.querySelector(".controls");
  const status = controls.firstElementChild;
  const [folder, order] = controls.querySelectorAll("select");
  const skills = [...list.querySelectorAll(".row")].map(readSkill);
  const asked = new URLSearchParams(location.search);
  const place = history.state;
  const choices = () => ({ q: field.value, in: folder.value, by: order.value });
  let loading;
  const searchLoads = () => (loading ??= loadSearch(list));

  async function update() {
    const search = field.value.trim() ? await searchLoads() : undefined;
    if (search === null) {
      status.textContent = "The search could not be loaded.";
      return;
    }
    const inFolder = (skill) => !folder.value || `${skill.id}/`.startsWith(`${folder.value}/`);
    const isOffered = skills.map(inFolder);
    const scores = search && field.value.trim() ? search.rank(field.value, isOffered) : isOffered;
    for (const skill of skills) skill.score = Number(scores[skill.number]);
    const shown = skills.filter((skill) => skill.score).sort(orders[order.value]);
    showRows(list, shown.map((skill) => skill.row));
    status.textContent = describeCount(shown.length, skills.length);
    remember(choices(), null);
  }

  offerFolders(folder, skills, asked.get("in") ?? "");
  field.value ||= asked.get("q") ?? "";
  order.value = Object.hasOwn(orders, asked.get("by")) ? asked.get("by") : "";
  for (const control of [field, folder, order]) {
    control.addEventListener(control === field ? "input" : "change", async () => {
      await update();
      if (list.getBoundingClientRect().top < 0) scrollTo(0, 0);
    });
  }
  field.addEventListener("focus", searchLoads);
  field.form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await update();
    list.querySelector(".row")?.click();
  });
  list.addEventListener("click", (event) => {
    const row = event.target.closest(".row");
    const number = skills.findIndex((skill) => skill.row === row);
    if (!row) return;
    history.scrollRestoration = "manual";
    remember(choices(), { number, top: row.getBoundingClientRect().top });
  });
  document.addEventListener("keydown", (event) => moveWithArrows(list, event));
  controls.hidden = false;
  status.textContent = describeCount(skills.length, skills.length);
  if (field.value || folder.value || order.value) await update();
  if (place) returnTo(skills[place.number]?.row, place.top);
}

// ---- Every page ----

function focusField(event) {
  if (event.key !== "/" || event.target === field || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  field.focus();
  field.select();
}

// A site on plain http has no navigator.clipboard.
async function copy(code) {
  if (navigator.clipboard) return navigator.clipboard.writeText(code.textContent);
  getSelection().selectAllChildren(code);
  if (!document.execCommand("copy")) throw new Error("not allowed");
}

function addCopyButton(block) {
  const button = block.appendChild(document.createElement("button"));
  button.textContent = "Copy";
  button.addEventListener("click", async () => {
    const copying = copy(block.querySelector("code"));
    button.textContent = await copying.then(() => "Copied", () => "Not allowed");
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}

const shellWord = (text) => (/^[\w%./:@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

// Shows an install command if it suits the page's own address, which goes before the path in it.
function completeCommand(block) {
  if (!siteAddress.protocol.startsWith(block.dataset.protocol)) return;
  const isLocal = siteAddress.protocol === "file:";
  const folder = isLocal ? decodeURIComponent(siteAddress.pathname) : siteAddress.origin + siteAddress.pathname;
  const place = block.querySelector(".address");
  place.textContent = shellWord(folder.slice(0, -1) + place.textContent);
  block.hidden = false;
}

// Not every browser unfolds what a link leads into.
function unfoldTarget() {
  const target = document.querySelector("details:not([open]) :target");
  target?.closest("details").toggleAttribute("open", true);
  target?.scrollIntoView();
}

addEventListener("load", unfoldTarget);
addEventListener("hashchange", unfoldTarget);
document.addEventListener("keydown", focusField);
document.querySelectorAll(".catalog").forEach(setUpCatalog);
document.querySelectorAll(".install .code[hidden]").forEach(completeCommand);
document.querySelectorAll(".code").forEach(addCopyButton);

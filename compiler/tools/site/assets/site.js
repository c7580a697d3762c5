// Filtering, keys and copy buttons. Every page can be read without it.
"use strict";

const siteAddress = new URL(".", document.currentScript.src);
const filter = document.querySelector(".bar input");

// ---- The catalog ----

const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const wordsOf = (text) => fold(text).split(/[\s\-_/]+/).filter(Boolean);

function readSkill(row) {
  const [name, id, description] = [...row.children].map((child) => child.textContent);
  return {
    row,
    id,
    name: wordsOf(name).join(" "),
    path: fold(id),
    description: fold(description),
    tokens: Number(row.dataset.tokens),
    dependents: Number(row.dataset.dependents),
  };
}

// 0 unless every word occurs somewhere. The name counts most, and a short name more.
function score(skill, words) {
  let total = skill.name === words.join(" ") ? 100 : 1;
  for (const word of words) {
    const name = ` ${skill.name} `;
    if (name.includes(` ${word} `)) total += 8 + 1 / name.length;
    else if (name.includes(` ${word}`)) total += 6 + 1 / name.length;
    else if (name.includes(word)) total += 3;
    else if (skill.path.includes(word)) total += 2;
    else if (skill.description.includes(word)) total += 1;
    else return 0;
  }
  return total;
}

const orders = {
  "": (a, b) => b.score - a.score,
  name: (a, b) => (a.name > b.name) - (a.name < b.name),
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
  const size = Number(list.dataset.sheet);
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
function remember(state) {
  const address = new URL(location.href);
  address.search = new URLSearchParams(Object.entries(state).filter(([, value]) => value));
  try {
    history.replaceState(null, "", address);
  } catch {
    // Some browsers refuse for a file: URL, or when it is asked too often.
  }
}

function moveWithArrows(list, event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || (event.target !== filter && !list.contains(event.target))) return;
  const stops = [filter, ...list.querySelectorAll(".row")];
  stops[stops.indexOf(event.target) + step]?.focus();
  event.preventDefault();
}

function setUpCatalog(list) {
  const controls = document.querySelector(".controls");
  const [status, folder, order] = controls.children;
  const skills = [...list.querySelectorAll(".row")].map(readSkill);
  const asked = new URLSearchParams(location.search);
  offerFolders(folder, skills, asked.get("in") ?? "");
  filter.value ||= asked.get("q") ?? "";
  order.value = Object.hasOwn(orders, asked.get("by")) ? asked.get("by") : "";

  function update() {
    const words = wordsOf(filter.value);
    const inFolder = (skill) => !folder.value || `${skill.id}/`.startsWith(`${folder.value}/`);
    for (const skill of skills) skill.score = inFolder(skill) ? score(skill, words) : 0;
    const shown = skills.filter((skill) => skill.score).sort(orders[order.value]);
    showRows(list, shown.map((skill) => skill.row));
    status.textContent = describeCount(shown.length, skills.length);
    remember({ q: filter.value, in: folder.value, by: order.value });
  }

  for (const control of [filter, folder, order]) {
    control.addEventListener(control === filter ? "input" : "change", () => {
      update();
      if (list.getBoundingClientRect().top < 0) scrollTo(0, 0);
    });
  }
  filter.form.addEventListener("submit", (event) => {
    event.preventDefault();
    list.querySelector(".row")?.click();
  });
  document.addEventListener("keydown", (event) => moveWithArrows(list, event));
  controls.hidden = false;
  status.textContent = describeCount(skills.length, skills.length);
  if (filter.value || folder.value || order.value) update();
}

// ---- Every page ----

function focusFilter(event) {
  if (event.key !== "/" || event.target === filter || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  filter.focus();
  filter.select();
}

function addCopyButton(block) {
  const button = block.appendChild(document.createElement("button"));
  button.textContent = "Copy";
  button.addEventListener("click", async () => {
    const copying = navigator.clipboard.writeText(block.querySelector("code").textContent);
    button.textContent = await copying.then(() => "Copied", () => "Not allowed");
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}

// The address goes into a shell command, so only plain characters are left in it.
function fillInAddress(place) {
  if (!siteAddress.protocol.startsWith("http")) return;
  const encode = (character) => `%${character.charCodeAt(0).toString(16).padStart(2, "0")}`;
  const path = siteAddress.pathname.replace(/\/$/, "").replace(/[^\w%./~-]/g, encode);
  place.textContent = siteAddress.origin + path;
}

function unfoldEdgesOnClick(link) {
  link.addEventListener("click", () => (document.querySelector(".edges").open = true));
}

// As on GitHub, a link to #Usage finds the anchor "usage".
function findAnchorInLowerCase() {
  const folded = new URLSearchParams(`id=${location.hash.slice(1)}`).get("id").toLowerCase();
  if (!document.querySelector(":target")) document.getElementById(folded)?.scrollIntoView();
}

addEventListener("load", findAnchorInLowerCase);
addEventListener("hashchange", findAnchorInLowerCase);
document.addEventListener("keydown", focusFilter);
document.querySelectorAll(".catalog").forEach(setUpCatalog);
document.querySelectorAll(".address").forEach(fillInAddress);
document.querySelectorAll(".more").forEach(unfoldEdgesOnClick);
if (navigator.clipboard) document.querySelectorAll(".code").forEach(addCopyButton);

// The sheet by keyboard, with a draft kept in this browser until the server has it.

import { closeSuggestions, isNameCell, markNames, suggest, suggestionKey } from "./names.js";
import { allRows, focusRow, isBlank, newRow, tidyRows } from "./rows.js";

const form = document.getElementById("sheet");
// The row buttons are named "action", which hides the form's own property.
const address = form.getAttribute("action");
const DRAFT = `batrep sheet ${address}`;
const ROW_IN_HAND = `${DRAFT} row`;
const atDesk = matchMedia("(pointer: fine)").matches;
const byId = (id) => document.getElementById(id);
const cellOf = (control) => control.name?.split(".")[1];
let deleted = [];
let unkept = false;
// A draft that could not be shown must not be written over.
let stranded = false;

function say(text, refused = false) {
  Object.assign(byId("sheet-status"), { textContent: text, className: refused ? "hint refused" : "hint" });
}

function typed() {
  const fields = new URLSearchParams(new FormData(form));
  fields.delete("csrf_token");
  return fields;
}

// Storage may be full or switched off. The page then asks before it is left.
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

function keepDraft() {
  if (stranded) return;
  unkept = !stored((storage) => storage.setItem(DRAFT, typed()) ?? true);
  say(unkept ? "Not saved yet." : "Not saved yet. This browser is keeping your draft.");
  byId("discard").hidden = false;
  form.querySelector(".pager")?.remove();
}

function leaveDraft(next) {
  stored((storage) => {
    storage.removeItem(DRAFT);
    storage.setItem(ROW_IN_HAND, allRows().findIndex((row) => row.querySelector("[name=chosen]").checked));
  });
  unkept = false;
  location.replace(next);
}

function enhance() {
  form.classList.add("scripted");
  byId("keys").hidden = !atDesk;
  deleted = [];
  const rows = allRows();
  while (rows.length > 1 && rows.slice(-2).every(isBlank)) rows.pop().remove();
  tidyRows();
  markNames(form);
}

/** Sends the sheet. It is either saved, or drawn again by the server with what is wrong. */
async function send(fields) {
  fields.set("csrf_token", form.elements.csrf_token.value);
  form.inert = true;
  try {
    const answer = await fetch(address, { method: "POST", body: fields, headers: { Accept: "application/json" } });
    if (answer.headers.get("Content-Type")?.includes("json")) {
      const said = await answer.json();
      return answer.ok ? leaveDraft(said.next) : say(`Not saved. ${said.detail}`, true);
    }
    const drawn = new DOMParser().parseFromString(await answer.text(), "text/html").getElementById("sheet");
    Object.assign(form.dataset, drawn.dataset);
    form.replaceChildren(...drawn.childNodes);
    document.querySelector("main > .notice")?.remove();
    enhance();
    keepDraft();
    return true;
  } catch {
    return say("Not saved: the server cannot be reached. Nothing is lost, so try again.", true);
  } finally {
    form.inert = false;
  }
}

async function save() {
  if (stranded) return undefined;
  const focused = document.activeElement;
  say("Saving…");
  if (!(await send(typed()))) return focused.focus();
  const faulty = form.querySelector(".faulty");
  return faulty ? goToFault(faulty) : byId("faults").focus();
}

function goToFault(row) {
  const cell = row.querySelector("[aria-invalid]");
  focusRow(row, cell && cellOf(cell));
  row.scrollIntoView({ block: "center" });
}

function act(action, row, cell) {
  let next = row;
  if (action.startsWith("insert")) {
    next = newRow();
    row[action === "insert" ? "after" : "before"](next);
  } else if (row.matches(".locked")) {
    return say("This row is corrected from the audit.");
  } else if (action === "delete") {
    next = row.nextElementSibling ?? row.previousElementSibling;
    if (!isBlank(row)) deleted.push([row, allRows().indexOf(row)]);
    row.remove();
  } else if (action === "up") {
    row.previousElementSibling?.before(row);
  } else {
    row.nextElementSibling?.after(row);
  }
  rowsChanged(next ?? undefined, action.startsWith("insert") ? null : cell);
  if (action === "delete") say("Row deleted.");
}

function rowsChanged(row, cell) {
  tidyRows();
  markNames(form);
  focusRow(row ?? allRows()[0], cell);
  byId("put-back").hidden = !deleted.length;
  keepDraft();
}

function rowKey(event, row) {
  const { key, target } = event;
  const vertical = { ArrowUp: "previousElementSibling", ArrowDown: "nextElementSibling" }[key];
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) act(event.shiftKey ? "insert-above" : "insert", row);
  else if (key === "Enter" && !event.shiftKey) focusRow(row.nextElementSibling ?? row);
  else if (event.altKey && vertical) act(key === "ArrowUp" ? "up" : "down", row, cellOf(target));
  else if (event.altKey && key === "Delete") act("delete", row, cellOf(target));
  else if (vertical && !event.shiftKey && target.matches("input")) focusRow(row[vertical] ?? row, cellOf(target));
  else return false;
  return true;
}

document.addEventListener("keydown", (event) => {
  if (event.isComposing || form.inert) return;
  const row = event.target.closest(".row");
  const saving = (event.ctrlKey || event.metaKey) && event.key === "s";
  if (suggestionKey(event) || saving || (row && rowKey(event, row))) event.preventDefault();
  if (saving) save();
});

form.addEventListener("input", (event) => {
  if (isNameCell(event.target)) suggest(event.target);
  if (event.target.name !== "chosen") keepDraft();
});

form.addEventListener("change", ({ target }) => {
  if (target.name === "chosen") return;
  tidyRows();
  markNames(form);
  keepDraft();
});

form.addEventListener("focusin", ({ target }) => {
  const chosen = target.closest(".row")?.querySelector("[name=chosen]");
  if (chosen) chosen.checked = true;
});
form.addEventListener("focusout", closeSuggestions);

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const row = form.querySelector("[name=chosen]:checked")?.closest(".row") ?? allRows().at(-1);
  if (event.submitter?.value) act(event.submitter.value, row);
  else save();
});

form.addEventListener("click", (event) => {
  const link = event.target.closest("#faults a");
  if (link && byId(link.hash.slice(1))) {
    event.preventDefault();
    goToFault(byId(link.hash.slice(1)));
  } else if (event.target.id === "put-back") {
    const [row, index] = deleted.pop();
    byId("rows").insertBefore(row, allRows()[index] ?? null);
    rowsChanged(row);
  } else if (event.target.id === "discard" && confirm("Discard everything that has not been saved?")) {
    leaveDraft(address);
  }
});

addEventListener("beforeunload", (event) => unkept && event.preventDefault());

enhance();
const [draft, rowInHand] = [DRAFT, ROW_IN_HAND].map((key) => stored((storage) => storage.getItem(key)));
stored((storage) => storage.removeItem(ROW_IN_HAND));
if (draft) {
  byId("discard").hidden = false;
  stranded = !(await send(new URLSearchParams(`${draft}&action=redraw`)));
  byId("rows").inert = stranded;
  say(stranded ? "Your draft is kept, but cannot be shown just now. Reload the page." : "Your draft is back. It is not saved yet.", stranded);
} else if (rowInHand) {
  say("Everything here is saved.");
}
if (atDesk && (draft || rowInHand || allRows().every(isBlank))) focusRow(allRows().at(Number(rowInHand ?? -1)) ?? allRows().at(-1));

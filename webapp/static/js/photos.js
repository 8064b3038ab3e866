// Sends photos one at a time as soon as they are chosen or dropped, so that a bad connection costs one photo's wait.

const form = document.getElementById("upload");
const gallery = document.getElementById("gallery");
const list = document.getElementById("uploads");
const SAID = { added: "Added.", repeat: "In the game already." };
const RETRY_MS = 3000;
let queue = Promise.resolve();
let waiting = 0;
let unsaved = false;

function take(files, round) {
  for (const file of files) {
    const line = document.createElement("li");
    const [name, status] = [document.createElement("strong"), document.createElement("span")];
    name.textContent = file.name;
    status.textContent = "Waiting…";
    line.append(name, " ", status);
    list.append(line);
    waiting += 1;
    queue = queue.then(async () => {
      const { outcome, message } = await deliver(file, round, status);
      status.className = outcome;
      status.textContent = message ?? SAID[outcome];
      waiting -= 1;
      if (!waiting) await showGallery();
    });
  }
}

async function deliver(file, round, status) {
  const body = new FormData();
  body.set("csrf_token", form.elements.csrf_token.value);
  body.set("round", round);
  body.set("utc_offset", -new Date(file.lastModified).getTimezoneOffset());
  body.set("files", file);
  status.textContent = "Sending…";
  for (;;) {
    // A folder, or a file that has gone, would fail like a lost connection, for ever.
    const readable = await file.slice(0, 1).arrayBuffer().catch(() => null);
    if (!readable) return { outcome: "refused", message: "This file cannot be read." };
    const answer = await fetch(form.action, { method: "POST", body, headers: { Accept: "application/json" } }).catch(() => null);
    if (answer && answer.status < 502) {
      const said = await answer.json().catch(() => ({}));
      return said.photos?.[0] ?? { outcome: "refused", message: said.detail ?? `The server answered ${answer.status}.` };
    }
    status.textContent = "No connection. Trying again…";
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
}

// The cards that were there already are kept, with whatever has been typed in them.
async function showGallery() {
  const text = await fetch(form.action).then((answer) => answer.text(), () => "");
  const fresh = new DOMParser().parseFromString(text, "text/html").getElementById("gallery");
  if (!fresh) return;
  const focused = document.activeElement;
  for (const card of fresh.querySelectorAll(".photo")) card.replaceWith(document.getElementById(card.id) ?? card);
  gallery.replaceChildren(...fresh.childNodes);
  focused?.focus({ preventScroll: true });
  for (const added of list.querySelectorAll(".added")) added.parentElement.remove();
}

form.querySelector("button").hidden = true;
for (const input of form.querySelectorAll("[type=file]")) {
  input.parentElement.classList.add("button");
  input.addEventListener("change", () => {
    take([...input.files], form.elements.round.value || (input.dataset.round ?? ""));
    input.value = "";
  });
}

addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  form.classList.add("dropping");
});
addEventListener("dragleave", () => form.classList.remove("dropping"));
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  form.classList.remove("dropping");
  take([...event.dataTransfer.files], form.elements.round.value);
});

gallery.addEventListener("input", () => { unsaved = true; });
gallery.addEventListener("submit", () => { unsaved = false; });
addEventListener("beforeunload", (event) => (waiting || unsaved) && event.preventDefault());

// Saving one form reloads the page. What was typed in the others is put back afterwards.

const shelf = `drafts ${location.pathname}`;
const boxes = [...document.querySelectorAll(".passage :is(textarea, input[type=text])")];

function nameOf(box) {
  const fields = box.form.elements;
  return [fields.paragraph?.value, fields.part?.value, fields.subject?.value, box.name].join(" ");
}

function putAside(saved) {
  const typed = boxes.filter((box) => box.form !== saved && box.value !== box.defaultValue);
  sessionStorage.setItem(shelf, JSON.stringify(Object.fromEntries(typed.map((box) => [nameOf(box), box.value]))));
}

const drafts = JSON.parse(sessionStorage.getItem(shelf) ?? "{}");
for (const box of boxes.filter((box) => nameOf(box) in drafts)) {
  box.value = drafts[nameOf(box)];
  for (let fold = box.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

document.addEventListener("input", () => putAside(null));
document.addEventListener("submit", (event) => putAside(event.target));

// Saves each answer as it is typed, and shows how it is read. The page works without this.
const form = document.getElementById("work");
const state = document.getElementById("state");
const unsaved = new Set();
const PAUSE = 450, RETRY = 5000; // milliseconds
let timer, isSaving = false;

function tell(words, hasFailed = false) {
  if (state.textContent !== words) state.textContent = words;
  state.classList.toggle("failed", hasFailed);
}

function saveIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(save, delay);
}

// Ticked boxes share one name.
const textOf = name => new FormData(form).getAll(name).filter(Boolean).join(", ");

function bodyOf(names) {
  return new URLSearchParams(["token", ...names].map(name => [name, textOf(name)]));
}

// One request at a time, so that older text never overwrites newer.
async function save() {
  if (isSaving || !unsaved.size) return;
  const names = [...unsaved], texts = names.map(textOf);
  isSaving = true;
  try {
    const options = { method: "POST", body: bodyOf(names), headers: { Accept: "application/json" } };
    const reply = await fetch(form.dataset.draft, options), said = await reply.json();
    if (!reply.ok) throw { reason: said.error };
    for (const [id, html] of Object.entries(said)) {
      document.getElementById(`reading:${id}`).innerHTML = html;
    }
    names.forEach((name, i) => textOf(name) === texts[i] && unsaved.delete(name));
    tell(state.dataset.saved);
    saveIn(PAUSE);
  } catch (fault) {
    tell(`Not saved. ${fault.reason ?? "The site does not answer. Keep this page open."}`, true);
    saveIn(RETRY);
  }
  isSaving = false;
}

function upload(field) {
  const { megabytes } = field.dataset;
  if (field.files[0]?.size > megabytes * 2 ** 20) {
    field.value = "";
    tell(`That file is larger than ${megabytes} MB, and was not kept.`, true);
  } else {
    form.requestSubmit(field.parentElement.querySelector("button"));
  }
}

form?.addEventListener("input", ({ target }) => {
  if (target.type === "file") upload(target);
  const shown = form.elements[`shown:${target.name}`];
  if (!shown) return;
  shown.value = ""; // even if it is changed back, it is now this page's to save
  target.closest(".part")?.classList.add("changed");
  unsaved.add(target.name);
  saveIn(PAUSE);
});

form?.addEventListener("submit", () => clearTimeout(timer));

for (const leaving of ["beforeunload", "visibilitychange"]) {
  addEventListener(leaving, () => unsaved.size && navigator.sendBeacon(form.dataset.draft, bodyOf([...unsaved])));
}

// Safari lets no key scroll wide maths or code, unless it can take the focus.
function letKeysScroll() {
  for (const box of document.querySelectorAll(".math, .reading, pre, table")) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
}
letKeysScroll();
for (const change of ["load", "resize"]) addEventListener(change, letKeysScroll);

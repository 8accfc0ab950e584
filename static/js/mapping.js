// Sends each change to the mapping at once, and shows the new reading in place.
import { showProblem } from "./notices.js";

const main = document.querySelector("main");
const byId = (id) => document.getElementById(id);

function show(page, focused) {
  const opened = [...byId("mapping").querySelectorAll("details[open]")].map((each) => each.id);
  const scrolled = byId("file").scrollLeft;
  byId("notices").replaceChildren(...page.getElementById("notices").childNodes);
  byId("mapping").replaceChildren(...page.getElementById("mapping").childNodes);
  // The summary's element stays, so that a screen reader announces its new text.
  byId("summary").textContent = page.getElementById("summary").textContent;
  const [verdict, fresh] = [byId("verdict"), page.getElementById("verdict")];
  verdict.elements.based_on.value = fresh.elements.based_on.value;
  verdict.querySelector("button").disabled = fresh.querySelector("button").disabled;
  byId("mapping").inert = false;
  for (const id of opened) byId(id)?.toggleAttribute("open", true);
  byId("file").scrollLeft = scrolled;
  return byId(focused);
}

async function send(button) {
  const form = byId("mapping");
  if (form.inert) return;
  const body = new FormData(form);
  if (button?.name) body.set(button.name, button.value);
  const focused = form.contains(document.activeElement) ? document.activeElement : null;
  const place = focused?.getBoundingClientRect().top;
  // Until the answer is in, the controls belong to a reading that is no longer the present one.
  form.inert = true;
  main.toggleAttribute("data-reading", true);
  const summary = byId("summary").textContent;
  byId("summary").textContent = "Reading the files again…";
  try {
    const response = await fetch(form.action, { method: "POST", body: new URLSearchParams(body) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!page.getElementById("mapping")) return location.reload();
    const control = show(page, focused?.id);
    control?.focus({ preventScroll: true });
    if (control) scrollBy(0, control.getBoundingClientRect().top - place);
  } catch {
    form.reset();
    byId("summary").textContent = summary;
    showProblem("That change did not reach the server. Check your connection, and make it again.");
  } finally {
    form.inert = false;
    main.removeAttribute("data-reading");
  }
  byId("notices").firstElementChild?.scrollIntoView({ block: "center" });
}

// After the event, so that Tab has moved the focus on to the next box.
byId("mapping").addEventListener("change", () => setTimeout(send));
byId("mapping").addEventListener("submit", (event) => {
  event.preventDefault();
  send(event.submitter);
});
byId("verdict").addEventListener("submit", (event) => {
  if (byId("mapping").inert) event.preventDefault();
});

// Fetches a form's download, so that the page can show that it is being made, or why it was refused.
import { showProblem } from "./notices.js";

const form = document.querySelector("form[data-download]");

async function save(response) {
  const address = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href: address, download: form.dataset.download }).click();
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  document.getElementById("notices").replaceChildren();
  try {
    const response = await fetch(`${form.action}?${new URLSearchParams(new FormData(form))}`);
    if (response.ok) await save(response);
    else showProblem((await response.json()).error.message);
  } catch {
    showProblem("The download did not get through. Please try again.");
  }
  form.ariaBusy = null;
});

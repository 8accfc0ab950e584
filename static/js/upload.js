// Posts a form without leaving the page, so that the chosen files survive a preview or an error.
import { csrfToken } from "./desk/saving/server.js";
import { showProblem } from "./notices.js";

const form = document.querySelector("form[enctype]");

function show(page) {
  if (!page.querySelector("form[enctype]")) return showProblem(page.querySelector("main p")?.textContent ?? "The upload failed.");
  for (const part of document.querySelectorAll("[data-swap]")) part.replaceChildren(...(page.getElementById(part.id)?.childNodes ?? []));
  for (const field of form.querySelectorAll(".field [id][name]")) {
    const answered = page.getElementById(field.id);
    for (const name of answered ? ["aria-invalid", "aria-describedby"] : ["aria-invalid"]) {
      const value = answered?.getAttribute(name);
      if (value) field.setAttribute(name, value);
      else field.removeAttribute(name);
    }
  }
  for (const field of form.querySelectorAll("[aria-invalid]")) field.closest("details")?.toggleAttribute("open", true);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (form.ariaBusy) return;
  const body = new FormData(form, event.submitter);
  // Signing in again in another tab changes the token.
  body.set("csrfmiddlewaretoken", csrfToken());
  const label = event.submitter.textContent;
  form.ariaBusy = "true";
  event.submitter.textContent = "Working…";
  let page = null;
  try {
    const response = await fetch(event.submitter.getAttribute("formaction") ?? location.href, { method: "POST", body });
    const isSignedOut = new URL(response.url).searchParams.has("next");
    if (response.redirected && !isSignedOut) return location.assign(response.url);
    page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (isSignedOut) showProblem("You are no longer signed in. Sign in again in another tab, then try once more here.");
    else show(page);
  } catch {
    showProblem("The upload did not get through. It may be too large, or the file may have changed: choose it again.");
  }
  form.ariaBusy = null;
  event.submitter.textContent = label;
  form.dispatchEvent(new CustomEvent("answered", { detail: page }));
  (form.querySelector(".error") ?? document.querySelector("#notices > *"))?.scrollIntoView({ block: "center" });
});

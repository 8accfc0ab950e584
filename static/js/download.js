// Fetches a form's download, so that the page can show that it is being made, or why it was refused.
const form = document.querySelector("form[data-download]");

async function save(response) {
  const address = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href: address, download: form.dataset.download }).click();
}

function refuse(message) {
  const notice = Object.assign(document.createElement("p"), { className: "notice bad", textContent: message });
  notice.setAttribute("role", "alert");
  document.getElementById("notices").replaceChildren(notice);
  notice.scrollIntoView({ block: "center" });
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  document.getElementById("notices").replaceChildren();
  try {
    const response = await fetch(`${form.action}?${new URLSearchParams(new FormData(form))}`);
    if (response.ok) await save(response);
    else refuse((await response.json()).error.message);
  } catch {
    refuse("The download did not get through. Please try again.");
  }
  form.ariaBusy = null;
});

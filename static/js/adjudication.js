// One key settles a disagreement. The next is fetched into this page, since a browser that is between
// two pages drops keys without a trace.
let isLoading = false;
// After a key that could not be used, those that follow may be meant for another prompt.
let isHalted = false;

const EARLY = "A key or click came before the next prompt had loaded, and was not used.";
const FAILED = "The server did not answer, so that may not have been saved.";
const REFUSED = "That ruling was not saved.";
const warning = Object.assign(document.createElement("p"), { className: "notice warn halted", role: "alert" });

function halt(why) {
  isHalted = true;
  warning.textContent = `${why} Keys are off until you press Esc or this message.`;
  document.body.append(warning);
}

function resume() {
  isHalted = false;
  warning.remove();
}

async function load(url, options) {
  if (isLoading) return halt(EARLY);
  isLoading = true;
  document.querySelector("main").ariaBusy = "true";
  try {
    const response = await fetch(url, options);
    show(new DOMParser().parseFromString(await response.text(), "text/html"), response.url);
  } catch {
    halt(FAILED);
  } finally {
    isLoading = false;
    document.querySelector("main").ariaBusy = null;
  }
}

function show(page, url) {
  const fresh = page.querySelector("main");
  if (!fresh) return halt(FAILED); // a proxy's own error page
  document.querySelector("main").replaceWith(fresh);
  document.title = page.title;
  if (url !== location.href) history.pushState(null, "", url);
  if (!fresh.querySelector("#ruling")) resume();
  else if (fresh.querySelector("[data-refused]")) halt(REFUSED);
  scrollTo(0, 0);
  fresh.tabIndex = -1;
  fresh.focus({ preventScroll: true });
}

warning.addEventListener("click", resume); // a phone has no Esc
addEventListener("popstate", () => location.reload());

// While capturing, so that the handlers of every page see that it is taken.
addEventListener("submit", (event) => {
  if (event.target.id !== "ruling") return;
  event.preventDefault();
  if (!isLoading) resume();
  load(location.href, { method: "POST", body: new URLSearchParams(new FormData(event.target, event.submitter)) });
}, { capture: true });

document.addEventListener("click", (event) => {
  const step = event.target.closest("main:has(#ruling) a[rel]");
  if (!step || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  load(step.href);
});

document.addEventListener("keydown", (event) => {
  const form = document.getElementById("ruling");
  // A key that is held down would settle prompts that nobody has read.
  if (!form || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const reason = form.elements.reason;
  if (event.target === reason) {
    if (event.key !== "Escape" && (event.key !== "Enter" || event.shiftKey || event.isComposing)) return;
    event.preventDefault();
    reason.blur();
    return;
  }
  if (event.key === "Escape") return resume();
  // By its place on the keyboard, so that digits need no Shift on a French one.
  const key = event.code.match(/^(?:Digit|Numpad)(\d)$/)?.[1] ?? event.key.toLowerCase();
  if (isHalted || !/^[\dwx]$/.test(key)) return;
  if (isLoading) return halt(EARLY);
  if (key === "w") {
    event.preventDefault();
    reason.focus();
  }
  form.querySelector(`[data-key="${key}"]`)?.click();
});

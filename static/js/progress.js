// A form that keeps the server busy, such as a large import, shows how far the work has got.
const QUIET_SECONDS = 2;
const PAUSE = 700;
const address = document.querySelector("meta[name=busy-url]")?.content;

async function step() {
  try {
    return address ? await (await fetch(address)).json() : {};
  } catch {
    return {};
  }
}

async function watch(form) {
  const start = Date.now();
  const bar = Object.assign(document.createElement("progress"), { ariaLabel: "Working" });
  const words = document.createTextNode("");
  const line = Object.assign(document.createElement("p"), { className: "muted busy" });
  line.append(bar, words);
  while (form.ariaBusy && form.isConnected) {
    const seconds = Math.floor((Date.now() - start) / 1000);
    if (seconds >= QUIET_SECONDS) {
      if (!line.isConnected) {
        words.data = "Still working";
        form.append(line);
      }
      const { doing, done, total } = await step();
      if (total) bar.value = done / total;
      else bar.removeAttribute("value");
      const counts = [done, total].filter(Boolean).map((count) => count.toLocaleString("en"));
      words.data = doing ? `${doing}: ${counts.join(" of ")}` : `Still working: ${seconds} seconds`;
    }
    await new Promise((resume) => setTimeout(resume, PAUSE));
  }
  line.remove();
  watched.delete(form);
}

const watched = new WeakSet();
new MutationObserver((changes) => {
  for (const { target } of changes) {
    if (!(target instanceof HTMLFormElement) || !target.ariaBusy || watched.has(target)) continue;
    watched.add(target);
    watch(target);
  }
}).observe(document.body, { subtree: true, attributeFilter: ["aria-busy"] });

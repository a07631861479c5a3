// Behaviour that any page can ask for with a data attribute.

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  document.getElementById(button.dataset.copy).select();
  // The newer clipboard API is missing on a lab network without HTTPS.
  if (document.execCommand("copy")) button.textContent = "Copied";
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (form.ariaBusy === "true" || (question && !confirm(question))) return event.preventDefault();
  // A double click must not post twice. A form that starts a download stays on the page, so the guard lapses.
  form.ariaBusy = "true";
  if (form.enctype !== "multipart/form-data") setTimeout(() => (form.ariaBusy = "false"), 3000);
});

addEventListener("pageshow", () => document.querySelectorAll("form").forEach((form) => (form.ariaBusy = "false")));

async function followJob(card) {
  const bar = card.querySelector("progress");
  const status = card.querySelector("[role=status]");
  for (let wait = 150; ; wait = Math.min(wait * 1.3, 1000)) {
    await sleep(wait);
    try {
      const response = await fetch(card.dataset.job);
      if (response.status >= 500) throw new Error(response.statusText);
      const job = await response.json();
      if (!job.is_active) return location.replace(location.pathname + location.search);
      if (job.total) Object.assign(bar, { max: job.total, value: job.done });
      status.textContent = job.status;
    } catch {
      status.textContent = "The server cannot be reached. The job will carry on when it is back.";
    }
  }
}

// A region that others' work changes. It is replaced when the server's copy differs, and must hold no text fields.
async function keepLive(region) {
  let shown = region.innerHTML;
  for (;;) {
    await sleep(Number(region.dataset.every ?? 1000));
    if (document.hidden) continue;
    const response = await fetch(region.dataset.live || location.href).catch(() => null);
    const page = response?.ok && new DOMParser().parseFromString(await response.text(), "text/html");
    const fresh = page && page.getElementById(region.id);
    region.toggleAttribute("data-stale", !fresh);
    if (fresh && withoutTokens(fresh.innerHTML) !== withoutTokens(shown)) region.innerHTML = shown = fresh.innerHTML;
  }
}

const withoutTokens = (html) => html.replace(/name="csrfmiddlewaretoken" value="\w+"/g, "");

document.querySelectorAll("[data-job]").forEach(followJob);
document.querySelectorAll("[data-live]").forEach(keepLive);

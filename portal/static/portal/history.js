// Back shows the page at the place where it was left, and in its present state. Every page works without this file.
(() => {
  const JOBS_PER_REQUEST = 100;
  const LISTS_KEPT = 10;
  const list = () => document.querySelector("[data-profile]");

  // A browser keeps a page as it first came, without the jobs that were loaded into it.
  const keptLists = () => JSON.parse(sessionStorage.getItem("lists") ?? "[]");

  function keepList() {
    if (!list()) return;
    // Or the browser would scroll to it when the list is put back.
    for (const link of list().querySelectorAll("[autofocus]")) link.removeAttribute("autofocus");
    const entry = history.state?.entry;
    const mine = { entry, profile: list().dataset.profile, html: list().innerHTML, scroll: scrollY };
    const lists = [mine, ...keptLists().filter((kept) => kept.entry !== entry)].slice(0, LISTS_KEPT);
    // Older lists give way when the browser's storage is full.
    for (; lists.length; lists.pop()) {
      try {
        return sessionStorage.setItem("lists", JSON.stringify(lists));
      } catch {}
    }
  }

  function restoreList() {
    const kept = keptLists().find(({ entry }) => entry === history.state?.entry);
    if (!kept || kept.profile !== list()?.dataset.profile) return;
    list().innerHTML = kept.html;
    htmx.process(list());
    scrollTo({ top: kept.scroll, behavior: "instant" });
  }

  // As a prefetch, so that it is not counted as a view or an impression.
  async function fetchPage(url) {
    const reply = await fetch(url, { cache: "no-store", headers: { Purpose: "prefetch" } });
    return reply.ok ? new DOMParser().parseFromString(await reply.text(), "text/html") : null;
  }

  // An element that says the same is left alone, with whatever has been typed in it. So is one that a tap has redrawn
  // since it was asked about, as the answer is older than the tap.
  function update(old, fresh) {
    if (!old?.isConnected || !fresh || old.textContent === fresh.textContent || old.matches(".htmx-request, :has(.htmx-request)")) return;
    old.replaceWith(fresh);
    htmx.process(fresh);
  }

  async function refreshPage() {
    const parts = [...document.querySelectorAll("[data-fresh]")];
    const page = await fetchPage(location.href);
    if (!page) return;
    const reader = (source) => [source.querySelector(".masthead")?.textContent, source.querySelector("[data-profile]")?.dataset.profile].join();
    if (reader(page) !== reader(document)) return location.reload();
    for (const old of parts) update(old, page.getElementById(old.id));
  }

  async function refreshMarks() {
    const forms = [...document.querySelectorAll("[data-job]")];
    while (forms.length) {
      const asked = forms.splice(0, JOBS_PER_REQUEST);
      const page = await fetchPage(`/job/marks/?${new URLSearchParams(asked.map((form) => ["job", form.dataset.job]))}`);
      for (const old of asked) {
        const fresh = page?.getElementById(old.id);
        if (!fresh) continue;
        // Only the page knows which list the job was in.
        const origin = "[name=next], [name=list]";
        for (const input of fresh.querySelectorAll(origin)) input.remove();
        for (const input of old.querySelectorAll(origin)) fresh.append(input.cloneNode());
        update(old, fresh);
      }
    }
  }

  // A new project's form puts its key in the address, so that Back finds the project that it has since made.
  const address = document.querySelector("form[data-keyed]")?.action;
  history.replaceState(history.state ?? { entry: `${Date.now()} ${Math.random()}` }, "", address);

  // Before the page has loaded, which is when the browser scrolls.
  const isReturn = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (isReturn) restoreList();

  addEventListener("pagehide", keepList);
  addEventListener("pageshow", ({ persisted }) => {
    // Some browsers keep a page whole even when it says not to, and these forms would be stale.
    if (persisted && document.querySelector("[data-reload]")) location.reload();
    else if (persisted || isReturn) Promise.allSettled([refreshPage(), refreshMarks()]);
  });
})();

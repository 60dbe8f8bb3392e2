// Makes a search box a combobox with a list of completions, after WAI-ARIA's pattern. Every page works without this file.
document.querySelectorAll("input[data-completions]").forEach((box, number) => {
  const PAUSE_MILLISECONDS = 100;
  const list = Object.assign(document.createElement("ul"), { id: `completions-${number}`, className: "completions", hidden: true });
  list.setAttribute("role", "listbox");
  list.setAttribute("aria-label", box.dataset.completionsLabel);
  box.after(list);
  const attributes = { role: "combobox", autocomplete: "off", "aria-autocomplete": "list", "aria-controls": list.id, "aria-expanded": "false" };
  for (const [name, value] of Object.entries(attributes)) box.setAttribute(name, value);

  let active = null;
  let timer;
  let request;

  function activate(option) {
    active?.setAttribute("aria-selected", "false");
    active = option;
    if (!active) return box.removeAttribute("aria-activedescendant");
    active.setAttribute("aria-selected", "true");
    active.scrollIntoView({ block: "nearest" });
    box.setAttribute("aria-activedescendant", active.id);
  }

  function optionFor({ text, kind }, position) {
    const option = Object.assign(document.createElement("li"), { id: `${list.id}-${position}` });
    option.setAttribute("role", "option");
    option.setAttribute("aria-selected", "false");
    const part = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
    option.append(part("span", text), " ", part("small", kind));
    return option;
  }

  function show(results) {
    activate(null);
    list.replaceChildren(...results.map(optionFor));
    list.hidden = !results.length;
    box.setAttribute("aria-expanded", !list.hidden);
  }

  // An answer to earlier typing must not replace a later one, nor open a list that was closed.
  function cancel() {
    clearTimeout(timer);
    request?.abort();
  }

  function close() {
    cancel();
    show([]);
  }

  async function ask() {
    cancel();
    if (!box.value.trim()) return show([]);
    const { signal } = (request = new AbortController());
    try {
      const reply = await fetch(`${box.dataset.completions}?${new URLSearchParams({ q: box.value })}`, { signal });
      show(reply.ok ? (await reply.json()).results : []);
    } catch {
      if (!signal.aborted) show([]);
    }
  }

  function choose(option) {
    box.value = option.firstChild.textContent;
    box.form.requestSubmit();
  }

  box.addEventListener("input", () => {
    cancel();
    activate(null);
    timer = setTimeout(ask, PAUSE_MILLISECONDS);
  });
  box.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      if (list.hidden) return ask();
      cancel();
      // Past either end is the typed text.
      if (event.key === "ArrowDown") activate(active ? active.nextElementSibling : list.firstElementChild);
      else activate(active ? active.previousElementSibling : list.lastElementChild);
    } else if (event.key === "Enter" && active) {
      event.preventDefault();
      choose(active);
    } else if (event.key === "Escape") {
      if (!list.hidden) event.preventDefault(); // or the browser would empty the box as well
      close();
    }
  });
  box.addEventListener("blur", close);
  box.form.addEventListener("submit", close);
  // The box keeps the focus, or the list would close between a press and its click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", ({ target }) => {
    const option = target.closest("[role=option]");
    if (option) choose(option);
  });
});

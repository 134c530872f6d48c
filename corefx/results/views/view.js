// Lights up the entity under the pointer, and jumps from the list to its mentions.
// A notebook runs this once a result.
if (!window.corefxLight) {
  const marked = {};
  // Moves a class to these elements, from those that had it.
  const mark = (name, elements) => {
    for (const element of marked[name] ?? []) element.classList.remove(name);
    for (const element of elements) element.classList.add(name);
    marked[name] = elements;
  };

  let lit = null;
  window.corefxLight = (event) => {
    const target = event.target.closest?.(".corefx [data-entity], .corefx [data-said-by]");
    if (target === lit) return;
    lit = target;
    const number = target?.dataset.entity ?? target?.dataset.saidBy;
    const all = (selector) => target?.closest(".corefx").querySelectorAll(selector) ?? [];
    mark("corefx-lit", all(`[data-entity="${number}"]`));
    mark("corefx-speaks", all(`[data-said-by="${number}"]`));
  };

  // The place among its mentions of the first one in the bar nearest to a click on the strip.
  const placeAt = (strip, x) => {
    const box = strip.getBoundingClientRect();
    const clicked = ((x - box.left) / box.width) * strip.viewBox.baseVal.width - 0.5;
    let place = 0, best = 0, distance = Infinity;
    for (const bar of strip.dataset.counts.split(" ")) {
      const [bin, count] = bar.split(":").map(Number);
      if (Math.abs(bin - clicked) < distance) [best, distance] = [place, Math.abs(bin - clicked)];
      place += count;
    }
    return best;
  };

  const jump = (event) => {
    const target = event.target.closest?.(".corefx-entities :is([data-entity], svg)");
    if (!target) return;
    const number = target.closest("li").querySelector("[data-entity]").dataset.entity;
    const selector = `.corefx-text [data-entity="${number}"]:not(.corefx-rest)`;
    const mentions = [...target.closest(".corefx").querySelectorAll(selector)];
    const last = mentions.indexOf(marked["corefx-found"]?.[0]);
    const next = event.shiftKey ? Math.max(last, 0) - 1 : (last + 1) % mentions.length;
    const mention = mentions.at(target.dataset.counts ? placeAt(target, event.clientX) : next);
    mark("corefx-found", [mention]);
    mention.scrollIntoView({ block: "center" });
  };

  const markOthers = ({ target }) => {
    if (!target.matches?.(".corefx-others")) return;
    target.closest(".corefx").classList.toggle("corefx-cast-only", !target.open);
  };

  document.addEventListener("toggle", markOthers, true);
  document.addEventListener("mouseover", window.corefxLight);
  document.addEventListener("focusin", window.corefxLight);
  document.addEventListener("click", jump);
  document.addEventListener("keydown", (event) => event.key === "Enter" && jump(event));
}

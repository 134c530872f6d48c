// Lights up every mention of the entity under the pointer. A notebook runs this once a result.
if (!window.corefxLight) {
  let lit = [];
  window.corefxLight = (event) => {
    for (const mention of lit) mention.classList.remove("corefx-lit");
    const target = event.target.closest?.(".corefx [data-entity]");
    const mates = `[data-entity="${target?.dataset.entity}"]`;
    lit = target ? target.closest(".corefx").querySelectorAll(mates) : [];
    for (const mention of lit) mention.classList.add("corefx-lit");
  };
  document.addEventListener("mouseover", window.corefxLight);
  document.addEventListener("focusin", window.corefxLight);
}

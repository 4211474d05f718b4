// Home Assistant loads this on every page. It installs its own registry of elements while it starts, and an element
// that was defined before then is lost. So the card waits.

void customElements.whenDefined("home-assistant").then(async (): Promise<unknown> => {
  const { registerCard } = await import("./card.ts");
  return registerCard();
});

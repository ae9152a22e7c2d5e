// Line icons on a 24-unit grid.

const PATHS = {
  allow: "M5.5 12.5l4.5 4.5 8.5-9.5",
  deny: "M7 7l10 10M17 7L7 17",
  ask: "M8.5 9a3.5 3.5 0 1 1 5.2 3.05C12.7 12.6 12 13.3 12 14.5M12 18.5v.01",
  chevron: "M9.5 6.5L15 12l-5.5 5.5",
  arrow: "M5 12h14M13.5 6.5L19 12l-5.5 5.5",
  plus: "M12 5v14M5 12h14",
  download: "M12 4v11M7.5 10.5L12 15l4.5-4.5M5 19.5h14",
  link: "M10 14a4 4 0 0 0 5.7 0l3.1-3.1a4 4 0 0 0-5.7-5.7l-1 1M14 10a4 4 0 0 0-5.7 0l-3.1 3.1a4 4 0 0 0 5.7 5.7l1-1",
  theme: "M20 14.2A8.3 8.3 0 0 1 9.8 4 8.3 8.3 0 1 0 20 14.2z",
  undo: "M8.5 5.5L4 10l4.5 4.5M4.5 10H15a4.75 4.75 0 0 1 0 9.5h-3.5",
  redo: "M15.5 5.5L20 10l-4.5 4.5M19.5 10H9a4.75 4.75 0 0 0 0 9.5h3.5",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
  bulb: "M9.5 20.5h5M9 17c0-3-3-3.5-3-7.5a6 6 0 0 1 12 0c0 4-3 4.5-3 7.5z",
};

export function icon(name: keyof typeof PATHS): SVGElement {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", `icon ${name}-icon`);
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}

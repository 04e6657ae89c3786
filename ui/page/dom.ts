/** Elements are made only here, and a string always becomes a text node. */
export type Child = Node | string | false | undefined;

type Tag = keyof HTMLElementTagNameMap;
type TagOf<Name> = Name extends `${infer First}.${string}` ? First & Tag : Name & Tag;

/** `name` is a tag with classes, as in `span.quiet`. */
export function el<Name extends Tag | `${Tag}.${string}`>(
  name: Name,
  ...children: Child[]
): HTMLElementTagNameMap[TagOf<Name>] {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag as TagOf<Name>);
  element.classList.add(...classes);
  element.append(...present(children));
  return element;
}

export function button(label: string, onClick: () => void, kind = "plain"): HTMLButtonElement {
  const element = el(`button.${kind}`, label);
  element.addEventListener("click", onClick);
  return element;
}

export function link(label: string, hash: string): HTMLAnchorElement {
  return Object.assign(el("a", label), { href: `#/${encodeURIComponent(hash)}` });
}

export function table(head: Child[], rows: HTMLElement[]): HTMLElement {
  const titles = el(
    "tr",
    ...head.map((title) => (title instanceof HTMLTableCellElement ? title : el("th", title))),
  );
  return el("div.scrolls", el("table", el("thead", titles), el("tbody", ...rows)));
}

const shown = new WeakMap<Element, string>();

/** Replaces an element's children only if they differ, so that a refresh keeps selected text and open details. */
export function fill(element: Element, ...children: Child[]): void {
  const nodes = present(children);
  const key = nodes.map((node) => (node instanceof Element ? node.outerHTML : String(node))).join("\0");
  if (shown.get(element) === key) return;
  shown.set(element, key);
  element.replaceChildren(...nodes);
}

function present(children: Child[]): (Node | string)[] {
  return children.filter((child) => child !== false && child !== undefined);
}

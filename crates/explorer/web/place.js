// The place in the file that is on screen, kept in the address as `#view?name=value&…`.

/** @typedef {Record<string, string | number | null | undefined>} Params */

/** @param {Params} params Those that are null, undefined or empty are left out. */
export function query(params) {
  const given = Object.entries(params).filter(([, value]) => (value ?? "") !== "");
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
}

/** @param {string} view @param {Params} [params] */
export function address(view, params = {}) {
  return `#${view}?${query(params)}`.replace(/\?$/, "");
}

/** @param {?number} [group] @param {?number} [column] @param {?number} [page] */
export function layoutAddress(group, column, page) {
  return address("layout", { group, column, page });
}

export class Place {
  /** @param {string} hash */
  constructor(hash) {
    const [view, ...rest] = hash.slice(1).split("?");
    this.view = view || "layout";
    this.hash = hash || address(this.view);
    /** @type {Record<string, string | undefined>} */
    this.params = Object.fromEntries(new URLSearchParams(rest.join("?")));
  }

  /** @param {string} name */
  text(name) {
    return this.params[name] ?? "";
  }

  /** @param {string} name */
  number(name) {
    return /^\d+$/.test(this.text(name)) ? Number(this.text(name)) : undefined;
  }

  /** Whether both show the same thing, if perhaps not the same part of it. @param {Place} other */
  hasSubjectOf(other) {
    const names = this.view === "layout" ? ["group", "column", "page"] : [];
    return this.view === other.view && names.every((name) => this.text(name) === other.text(name));
  }

  /** The address of this place with some parameters changed. @param {Params} changes */
  with(changes) {
    return address(this.view, { ...this.params, ...changes });
  }

  /** Puts a small step in the address, with no redraw and no entry in the history. @param {Params} changes */
  note(changes) {
    history.replaceState(history.state, "", this.with(changes));
    document.body.dataset.shown = location.hash;
  }
}

// A canvas that keeps to its element's size, the screen's pixels and the page's theme.

/** @type {Map<string, string>} */
const inks = new Map();
const themes = new EventTarget();

/**
 * Redraws every surface, after the theme has changed.
 * @returns {void}
 */
export function retheme() {
  inks.clear();
  themes.dispatchEvent(new Event("change"));
}

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", retheme);

/**
 * One of the style sheet's colours, in the present theme.
 * @param {string} name
 * @returns {string}
 */
export function ink(name) {
  let color = inks.get(name);
  if (!color) {
    const probe = document.body.appendChild(document.createElement("i"));
    probe.style.color = `var(--${name})`;
    color = getComputedStyle(probe).color;
    probe.remove();
    inks.set(name, color);
  }
  return color;
}

export class Surface {
  #due = false;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(pen: CanvasRenderingContext2D, width: number, height: number) => void} paint
   *   It works in the screen's own pixels.
   */
  constructor(canvas, paint) {
    this.canvas = canvas;
    this.paint = paint;
    new ResizeObserver(() => this.redraw()).observe(canvas);
    themes.addEventListener("change", () => this.redraw());
  }

  /** @returns {void} */
  redraw() {
    if (this.#due) return;
    this.#due = true;
    requestAnimationFrame(() => {
      this.#due = false;
      const { canvas } = this;
      const width = Math.round(canvas.clientWidth * devicePixelRatio);
      const height = Math.round(canvas.clientHeight * devicePixelRatio);
      if (canvas.width !== width || canvas.height !== height) {
        Object.assign(canvas, { width, height });
      }
      const pen = canvas.getContext("2d");
      if (!pen || !width || !height) return;
      pen.reset();
      this.paint(pen, width, height);
    });
  }
}

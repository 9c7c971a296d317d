import { dataOf, unpack } from "book/rows.js";
function caption(selector, value) {
  if (value === undefined) return selector.everything;
  return selector.is_percent ? `${+(100 * value).toFixed(4)}%` : String(value).replaceAll("_", " ");
}

export class Figure {
  constructor(element) {
    Object.assign(this, dataOf(element));
    this.element = element;
    this.plot = element.querySelector(".plot");
    this.rows = unpack(this.columns);
    this.controls = this.selectors.map((selector) => this.control(selector));
    this.drawing = Promise.resolve();
    // This also fires when the figure's page is first shown.
    new ResizeObserver(() => this.plot.clientWidth && this.plot.clientWidth !== this.width && this.update()).observe(this.plot);
  }

  control(selector) {
    const label = document.createElement("label");
    const input = document.createElement(selector.is_slider ? "input" : "select");
    const output = document.createElement("output");
    if (selector.is_slider) input.type = "range";
    label.append(selector.label, input, ...(selector.is_slider ? [output] : []));
    this.element.querySelector(".selectors").append(label);
    const control = { selector, input, output, chosen: selector.default ?? undefined };
    input.addEventListener("input", () => {
      control.chosen = control.options[input.value];
      this.update();
    });
    return control;
  }

  selectedRows() {
    let rows = this.rows;
    for (const control of this.controls) {
      const { selector, input, output } = control;
      const values = [...new Set(rows.map((row) => row[selector.column]))];
      control.options = selector.everything ? [undefined, ...values] : values;
      const place = Math.max(control.options.indexOf(control.chosen), 0);
      const value = control.options[place];
      if (selector.is_slider) input.max = values.length - 1;
      else input.replaceChildren(...control.options.map((option, n) => new Option(caption(selector, option), n)));
      input.value = place;
      output.textContent = caption(selector, value);
      if (value !== undefined) rows = rows.filter((row) => row[selector.column] === value);
    }
    return rows;
  }

  update() {
    const width = (this.width = this.plot.clientWidth);
    const rows = this.selectedRows();
    const height = (this.height ?? width + 30) + this.rowHeight * rows.length;
    const spec = { ...this.spec, width, height, datasets: { rows } };
    this.element.ariaBusy = "true";
    const drawing = (this.drawing = this.drawing.then(async () => {
      // A slider can outrun the drawing. Only the last request matters.
      if (drawing !== this.drawing) return;
      this.drawn?.finalize();
      this.drawn = await vegaEmbed(this.plot, spec, { actions: false, renderer: "svg" });
      this.plot.style.minHeight = `${spec.height}px`;
      if (drawing === this.drawing) this.element.ariaBusy = "false";
    }));
  }
}


// Limbo at the reader's own target, which wins with the chance rtp / target.

import { calculator, rtpField } from "book/calculator.js";
import { parseDecimal, textField } from "book/fields.js";
import { Fraction } from "book/fraction.js";

const TARGET = { name: "target", least: "1.01", most: 1e6, decimals: 2, example: "2.50" };
const parse = (text) => parseDecimal(text.replace(/^[x×]\s*|\s*[x×]$/i, ""), TARGET);

book.widget("limbo_calculator", (widget) =>
  calculator(widget, {
    name: "Your limbo bet",
    fields: [
      rtpField(widget.state, widget.rows.settings),
      textField(widget.state, { key: "target", label: "Target", fallback: "2.00", parse }),
    ],
    price: (rtp, target) => ({
      bet_id: `limbo/${Fraction.of(rtp).toText()}/${target.toText().replaceAll(",", "")}`,
      chance: Fraction.of(rtp).over(target),
      multiplier: target,
    }),
  }),
);

// A hi-lo run of the reader's own calls, paid as rules.py pays it, and the figures of every button.

import { calculator, rtpField } from "book/calculator.js";
import { element } from "book/elements.js";
import { Refusal, choiceField, textField } from "book/fields.js";
import { Fraction, ONE } from "book/fraction.js";
import { keepStill } from "book/place.js";

const RANKS = 13;
const MOST_CALLS = 100;
const CALLS_SHOWN = 5;
const FIRST_CALLS = "7 higher, 10 lower";

const product = (factors) => factors.reduce((all, factor) => all.times(factor), ONE);
const callsIn = (text) => text.split(/[,;]/).map((call) => call.trim()).filter(Boolean);
const callOf = (button) => `${button.card} ${button.button.split(" ")[0].toLowerCase()}`;

/** What a run pays under each rounding rule, from the fair multipliers of its calls. */
const PAYOUTS = {
  per_call: (rtp, steps) => product([rtp, ...steps.map((step) => step.floorTo(2))]).floorTo(2),
  once: (rtp, steps) => product([rtp, ...steps]).floorTo(4),
  unrounded: (rtp, steps) => product([rtp, ...steps]),
  compounding: (rtp, steps) => product(steps.map((step) => step.times(rtp))),
};

/** The number of winning ranks of each call in a text such as "7 higher, K same". */
function parseCalls(text, buttons) {
  const calls = callsIn(text);
  if (!calls.length) throw new Refusal(`Write at least one call, such as “${FIRST_CALLS}”, or add one from the table of buttons.`);
  if (calls.length > MOST_CALLS) throw new Refusal(`A run has at most ${MOST_CALLS} calls.`);
  return calls.map((call) => {
    const [card, ...words] = call.toLowerCase().replace(/\s+or\s+same$/, "").split(/\s+/);
    const onCard = buttons.filter((button) => button.card.toLowerCase() === card);
    const button = onCard.find((each) => callOf(each).toLowerCase() === [card, ...words].join(" "));
    if (button) return button.winning_ranks;
    const cure = onCard.length
      ? `Write ${[...new Set(onCard.map((each) => `“${callOf(each)}”`))].join(" or ")}, with a comma between calls.`
      : "Write a card (A, 2 to 10, J, Q or K) and then higher, lower or same.";
    throw new Refusal(`“${call}” is not a call. ${cure}`);
  });
}

/** The run so far and its price, beside the buttons: the field of calls may be a screen away. */
function runSoFar(state, verdict) {
  const typed = () => callsIn(state.get("calls", FIRST_CALLS));
  const keep = (text, count) => element("button", { onclick: () => state.set("calls", typed().slice(0, count).join(", ")) }, text);
  const status = element("p", { role: "status" });
  function show() {
    const calls = typed();
    const last = `${calls.length > CALLS_SHOWN ? "… " : ""}${calls.slice(-CALLS_SHOWN).join(", ")}`;
    const run = calls.length ? `${calls.length} ${calls.length === 1 ? "call" : "calls"}: ${last}. ` : "No calls yet. ";
    status.replaceChildren(element("b", {}, run), verdict());
  }
  state.onChange(show);
  show();
  return element("div", { className: "so-far" }, status, keep("Undo", -1), keep("Clear", 0));
}

function buttonTable(buttons, state) {
  const add = (button) => state.set("calls", [...callsIn(state.get("calls", FIRST_CALLS)), callOf(button)].join(", "));
  const adder = (row) =>
    element("button", { className: "link", ariaLabel: `Add ${row.button} on ${row.card}`, onclick: () => add(row) }, row.button);
  const columns = [
    { field: "card", title: "Card" },
    { field: "button", title: "Button", cell: adder },
    { field: "payout_multiplier", title: "Pays", format: (value) => `×${Fraction.of(value).toText(2, 6)}` },
    { field: "house_edge", title: "House edge", format: ".2%" },
    { field: "hit_probability", title: "Chance", format: ".2%" },
  ];
  const settings = [{ field: "rtp", title: "RTP" }, { field: "rounding", title: "Rounding" }];
  return book.table(columns, buttons, { name: `Hi-lo buttons: ${buttons[0].rtp}, ${buttons[0].rounding}`, settings, key: "Buttons" });
}

book.widget("hilo_calculator", (widget) => {
  const { rows, state } = widget;
  const rules = new Map(rows.buttons.map((button) => [button.rounding, button.rule]));
  const options = new Map([...rules.keys()].map((label) => [label, label]));
  const rtp = rtpField(state, rows.buttons);
  const rounding = choiceField(state, { key: "rounding", label: "Rounding", options });
  const parse = (text) => parseCalls(text, rows.buttons);
  const calls = textField(state, { key: "calls", label: "Calls", fallback: FIRST_CALLS, parse, size: 40 });
  const verdict = calculator(widget, {
    name: "Your hi-lo run",
    fields: [rtp, rounding, calls],
    price: (setting, label, run) => ({
      bet_id: `hilo/${rules.get(label)}/${Fraction.of(setting).toText()}/run/${run.join("-")}`,
      chance: product(run.map((ranks) => new Fraction(ranks, RANKS))),
      multiplier: PAYOUTS[rules.get(label)](Fraction.of(setting), run.map((ranks) => new Fraction(RANKS, ranks))),
    }),
  });

  const buttons = element("div");
  const hint = "Each is pressed once and cashed out. Choose one to add it to your calls.";
  const soFar = runSoFar(state, () => verdict() || calls.element.querySelector(".refusal").textContent);
  const aside = element("div", { className: "aside" }, element("h3", {}, "Every button"), element("p", { className: "note" }, hint), buttons, soFar);
  // The figures above grow and shrink with the run, which would move the next button from under the finger.
  aside.addEventListener("click", () => keepStill(aside), true);
  widget.element.append(aside);
  let shown;
  function showButtons() {
    const [setting, label] = [rtp.read(), rounding.read()];
    // A table that is drawn again would take the focus from the button that was just pressed.
    if (shown === `${setting} ${label}`) return;
    shown = `${setting} ${label}`;
    const chosen = rows.buttons.filter((button) => button.rtp === setting && button.rounding === label);
    buttons.replaceChildren(buttonTable(chosen, state));
  }
  state.onChange(showButtons);
  showButtons();
});

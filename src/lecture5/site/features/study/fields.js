// The controls of the form that Python describes.
import { create, say } from "../../outputs/html/js/dom.js";
import { inLanguage, JOIN } from "../../outputs/html/js/joined.js";

/** @typedef {[chinese: string, english: string]} Words */
/**
 * @typedef {[name: string, kind: string, label: Words, value: string | boolean,
 *   options: [string, Words][], section: string]} Field
 */

/** A name from the reader's file is the same in both languages, and is shown once. */
export const wordsOf = (/** @type {Words} */ [chinese, english]) =>
  chinese === english ? [chinese] : say(chinese, english);

/** @param {[string, Words]} option */
function optionOf([value, [chinese, english]]) {
  return new Option(chinese === english ? chinese : inLanguage(chinese + JOIN + english), value);
}

/** @param {Field} field */
function make([name, kind, label, , options]) {
  if (kind === "note") return create("p", {}, ...wordsOf(label));
  if (kind === "radio") {
    const buttons = options.map(([value, text]) =>
      create(
        "label",
        {},
        create("input", { name, type: "radio", value }),
        create("span", {}, ...wordsOf(text)),
      ),
    );
    return create("fieldset", {}, create("legend", {}, ...wordsOf(label)), ...buttons);
  }
  const words = create("span", {}, ...wordsOf(label));
  if (kind === "check")
    return create("label", {}, create("input", { name, type: "checkbox" }), words);
  // Not `inputMode: "decimal"`, whose keyboard on an iPhone has no minus sign.
  const typed = kind === "number" ? { type: "number", step: "any" } : { autocomplete: "off" };
  const control =
    kind === "select"
      ? create("select", { name }, ...options.map(optionOf))
      : create("input", { name, ...typed });
  return create("label", {}, words, control);
}

/** @type {WeakMap<Element, string>} What each control was made from. */
const designs = new WeakMap();

/**
 * A control that has not changed stays in place, and keeps its focus and what is being typed.
 * @param {Element} holder
 * @param {Field[]} fields
 */
export function showFields(holder, fields) {
  const old = new Map([...holder.children].map((each) => [designs.get(each), each]));
  const elements = fields.map((field) => {
    const [name, kind, label, value, options] = field;
    const design = JSON.stringify([
      name,
      kind,
      label,
      options.map((option) => [option[0], optionOf(option).text]),
    ]);
    const element = old.get(design) ?? make(field);
    const control = element.querySelector("[name]");
    if (kind === "radio") {
      for (const button of element.querySelectorAll("input"))
        button.checked = button.value === value;
    } else if (control && (!old.delete(design) || kind === "select"))
      control[kind === "check" ? "checked" : "value"] = value;
    designs.set(element, design);
    return element;
  });
  for (const each of [...holder.children]) if (!elements.includes(each)) each.remove();
  elements.forEach((each, place) => {
    if (holder.children[place] !== each) holder.insertBefore(each, holder.children[place] ?? null);
  });
}

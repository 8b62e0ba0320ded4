// Under `lecture5 serve`: reloads after a build, and marks each error where it stands.

/** @typedef {{ text: string, file: string, line: number, page: string | null }} Problem */

const { build } = /** @type {HTMLElement} */ (document.currentScript).dataset;
const LOOK = `padding: 0.6rem 1rem; white-space: pre-wrap; overflow-wrap: anywhere;
  background: #2b1512; color: #ffe9e5; font: 14px/1.5 monospace;`;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} style
 * @param {(string | Node)[]} children
 */
function styled(tag, style, ...children) {
  const element = document.createElement(tag);
  element.style.cssText = style;
  element.append(...children);
  return element;
}

/** The last block that starts at or before a line. @param {number} line */
function blockAt(line) {
  let found = document.querySelector("article h1");
  let nearest = 0;
  for (const block of document.querySelectorAll("article [data-line]")) {
    const start = Number(block.getAttribute("data-line"));
    if (start <= line && start >= nearest) [found, nearest] = [block, start];
  }
  // Outside whatever may be hidden: the other language, a reason, a table's cell.
  for (const holder of [".cell", "table", "p", ".l5-pair", ".l5-answer"]) {
    found = found?.closest(holder) ?? found;
  }
  return found;
}

/** @param {Problem} problem @param {number} index */
function mark({ text, line }, index) {
  const note = styled("div", `${LOOK} margin: 0.5rem 0; border-left: 4px solid #ff9585`, text);
  note.className = "l5-build-error";
  note.id = `l5-error-${index}`;
  const block = blockAt(line);
  if (block?.matches("section")) block.firstElementChild?.after(note);
  else block?.after(note);
  for (
    let fold = note.closest("details");
    fold;
    fold = fold.parentElement?.closest("details") ?? null
  ) {
    fold.open = true;
  }
  if (location.hash === `#${note.id}`) note.scrollIntoView({ block: "center" });
}

/** @param {Problem[]} errors */
function show(errors) {
  for (const old of document.querySelectorAll("#l5-build-errors, .l5-build-error")) old.remove();
  if (!errors.length) return;
  const list = styled(
    "details",
    `${LOOK} position: fixed; inset: auto 0 0; z-index: 99; max-height: 30vh; overflow: auto;
    border-top: 4px solid #ff9585`,
    styled("summary", "", `构建失败 The build failed (${errors.length})`),
  );
  Object.assign(list, { id: "l5-build-errors", role: "alert", open: true });
  errors.forEach((error, index) => {
    const link = styled("a", "display: block; margin-top: 0.5rem; color: inherit", error.text);
    if (error.page) link.href = `/${error.page}#l5-error-${index}`;
    list.append(link);
    if (error.file === document.documentElement.dataset.file) mark(error, index);
  });
  document.body.append(list);
}

function listen() {
  const socket = new WebSocket(`ws://${location.host}/.lecture5`);
  socket.addEventListener("message", ({ data }) => {
    const news = JSON.parse(data);
    if (news.build === build) show(news.errors);
    else location.reload();
  });
  socket.addEventListener("close", () => setTimeout(listen, 1000));
}

listen();

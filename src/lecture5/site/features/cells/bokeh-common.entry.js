// As much of BokehJS as everyday plots use, which is half of what its own bundles hold.
import { register_models } from "@bokeh/bokehjs/build/js/lib/base";
import { Document } from "@bokeh/bokehjs/build/js/lib/document/document";
import { add_document_standalone, index } from "@bokeh/bokehjs/build/js/lib/embed/standalone";
import { default_provider } from "@bokeh/bokehjs/build/js/lib/models/text/providers";
import * as models from "./bokeh_models.js";

// One of them has registered itself already.
register_models(models, true);
// MathJax is left out. A plot that has a formula gets Bokeh's own bundles.
default_provider.status = "failed";

/** @type {(item: { doc: any }, id: string) => Promise<unknown>} As in Bokeh's own `embed`. */
const embed_item = ({ doc }, id) =>
  add_document_standalone(
    Document.from_json(doc),
    /** @type {HTMLElement} */ (document.getElementById(id)),
  );

// Not `Bokeh`, which the whole library takes when a reader runs a cell that draws.
Object.assign(window, { lecture5Bokeh: { embed_item, index } });

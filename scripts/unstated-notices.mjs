// What the packages themselves leave unsaid, taken from each work's own repository or font file.

/** @typedef {[name: string, licence: string, source: string, copyright?: string]} Unstated */

/** A file that has a licence's usual terms, the words that start them, and a clause to leave out. */
export const STANDARD_TERMS = {
  MIT: ["LICENSE", "Permission is hereby granted"],
  "BSD-2-Clause": ["node_modules/vega/LICENSE", "Redistribution and use", /3\. Neither.*?\n\n/s],
  "BSD-3-Clause": ["node_modules/vega/LICENSE", "Redistribution and use"],
  ISC: ["node_modules/d3-dsv/LICENSE", "Permission to use"],
  "OFL-1.1": ["node_modules/@fontsource/noto-sans-sc/LICENSE", "This Font Software is licensed"],
};

/** The copyright line of each package that has no licence file. */
export const NO_TEXT = {
  timezone: "Copyright (c) 2011-2015 Alan Gutierrez",
  "xz-decompress": "By Tim Perry. Based on xzwasm (c) Steve Sanderson.",
};

/** @type {Record<string, Unstated[]>} Others' work inside a package, which it does not credit. */
export const INSIDE = {
  "@bokeh/bokehjs": [
    [
      "flatbush",
      "ISC",
      "https://github.com/mourner/flatbush",
      "Copyright (c) 2022, Vladimir Agafonkin",
    ],
  ],
  "fast-json-patch": [
    [
      "fast-deep-equal",
      "MIT",
      "https://github.com/epoberezkin/fast-deep-equal",
      "Copyright (c) 2017 Evgeny Poberezkin",
    ],
  ],
  katex: [
    [
      "KaTeX fonts",
      "OFL-1.1",
      "https://github.com/KaTeX/katex-fonts",
      "Copyright (c) 2009-2010 Design Science, Inc.\nCopyright (c) 2014-2018 Khan Academy\nEach font's name, such as KaTeX_Main, is a Reserved Font Name.",
    ],
  ],
  "@fontsource/noto-sans-sc": [
    [
      "Noto Sans SC",
      "OFL-1.1",
      "https://github.com/notofonts/noto-cjk",
      "(c) 2014-2021 Adobe (http://www.adobe.com/), with Reserved Font Name 'Source'.",
    ],
  ],
  "@fontsource/source-serif-4": [
    [
      "Source Serif 4",
      "OFL-1.1",
      "https://github.com/adobe-fonts/source-serif",
      "© 2014 - 2021 Adobe Systems Incorporated (http://www.adobe.com/), with Reserved Font Name 'Source'.",
    ],
  ],
  "reveal.js": [
    ["fitty", "MIT", "https://github.com/rikschennink/fitty", "Copyright (c) 2017 Rik Schennink"],
  ],
  "xz-decompress": [
    ["walloc", "MIT", "https://github.com/wingo/walloc", "(c) 2020 Igalia, S.L."],
    ["XZ Embedded", "Public domain", "https://tukaani.org/xz/embedded.html"],
  ],
  // What Pyodide's Makefile.envs and cpython/Setup.local link, besides CPython itself.
  pyodide: [
    ["bzip2", "bzip2-1.0.6", "https://sourceware.org/bzip2/", "Copyright Julian R Seward"],
    [
      "Emscripten",
      "MIT",
      "https://github.com/emscripten-core/emscripten",
      "Copyright (c) 2010-2014 Emscripten authors\nCopyright Joyent, Inc. and other Node contributors",
    ],
    [
      "Expat",
      "MIT",
      "https://github.com/libexpat/libexpat",
      "Copyright (c) 1998-2000 Thai Open Source Software Center Ltd and Clark Cooper\nCopyright (c) Expat maintainers",
    ],
    [
      "HACL*",
      "MIT",
      "https://github.com/hacl-star/hacl-star",
      "Copyright (c) INRIA, CMU and Microsoft Corporation\nCopyright (c) HACL* Contributors",
    ],
    ["hiwire", "MPL-2.0", "https://github.com/pyodide/hiwire"],
    ["libc++", "Apache-2.0 WITH LLVM-exception", "https://github.com/llvm/llvm-project"],
    [
      "libffi",
      "MIT",
      "https://github.com/libffi/libffi",
      "Copyright (c) Anthony Green, Red Hat, Inc and others",
    ],
    ["liblzma", "0BSD, or public domain", "https://github.com/tukaani-project/xz"],
    [
      "libmpdec",
      "BSD-2-Clause",
      "https://www.bytereef.org/mpdecimal/",
      "Copyright (c) Stefan Krah",
    ],
    ["musl", "MIT", "https://musl.libc.org/", "Copyright © 2005-2020 Rich Felker, et al."],
    ["SQLite", "Public domain", "https://sqlite.org/"],
    [
      "StackFrame and ErrorStackParser",
      "MIT",
      "https://github.com/stacktracejs",
      "Copyright (c) 2017 Eric Wendelin and other contributors",
    ],
    ["zlib", "Zlib", "https://zlib.net/", "Copyright Jean-loup Gailly and Mark Adler"],
    [
      "Zstandard",
      "BSD-3-Clause",
      "https://github.com/facebook/zstd",
      "Copyright (c) Meta Platforms, Inc. and affiliates. All rights reserved.",
    ],
  ],
};

title: 贝叶斯共轭族 | Bayesian Conjugate Families
author: lecture5 的作者们 | The lecture5 authors
copyright: 2027, CC BY 4.0

lecture5:
  bilingual: true # a chapter in one language draws a warning
  language: auto # what a new reader sees: auto (their browser's), zh, en or both
  solutions: true # false builds an edition without worked solutions
  run_in_page: true # false leaves out the Run buttons and the Python runtime

execute:
  timeout: 120 # seconds for one cell

# `latex` and `extensions` let `jupyter-book build .` write the same pages as `lecture5 build`.
latex:
  use_jupyterbook_latex: false
sphinx:
  config:
    extensions: [lecture5.site, sphinx.ext.autodoc, sphinx.ext.napoleon]
    # Short signatures on the reference page.
    add_module_names: false
    autodoc_typehints: none
    napoleon_use_param: false
    napoleon_use_rtype: false

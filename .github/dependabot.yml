version: 2
updates:
  - package-ecosystem: github-actions
    directory: /
    schedule: { interval: monthly }
    groups:
      actions: { patterns: ["*"] }
  - package-ecosystem: pip
    directory: /
    schedule: { interval: monthly }
    groups:
      python: { patterns: ["*"] }
    ignore:
      # Version 2 drops MyST-NB, _config.yml and _toc.yml.
      - { dependency-name: jupyter-book, versions: [">=2"] }
      # Bokeh and BokehJS move together, by hand.
      - dependency-name: bokeh
  - package-ecosystem: npm
    directory: /
    schedule: { interval: monthly }
    groups:
      browser: { patterns: ["*"] }
    ignore:
      - dependency-name: "@bokeh/bokehjs"
      # Release 0.3.1 gives wrong probabilities: see docs/explorers.md.
      - dependency-name: "@stdlib/math-base-special-gammainc"

"""Usage: python -m benchmarks [GROUP ...]

The groups are package, building, previewing, readers, teaching and pdf. With no name, all run.
"""

import sys

from playwright.sync_api import sync_playwright

from lecture5.site.outputs.pdf.browser import launch

from . import building, package, page_statistics, previewing, printing, readers, table, teaching

GROUPS = ("package", "building", "previewing", "readers", "teaching", "pdf")

chosen = sys.argv[1:] or GROUPS
if not set(chosen) <= set(GROUPS):
    sys.exit(__doc__)
print(table.HEADER)
if "package" in chosen:
    package.measure()
if "building" in chosen:
    building.measure()
with sync_playwright() as playwright:
    browser = launch(playwright)
    if "previewing" in chosen:
        previewing.measure(browser)
    if "readers" in chosen:
        readers.measure(browser)
        page_statistics.measure(browser)
    if "teaching" in chosen:
        teaching.measure(browser)
if "pdf" in chosen:
    printing.measure()

"""The scripts that draw a page's charts. A site holds only those that some page needs."""

import re

from selectolax.lexbor import LexborHTMLParser
from sphinx.application import Sphinx

from ...outputs.html.assets import FOLDER
from ...outputs.html.resources import Resources
from ...project.fingerprints import ASSETS, fingerprint
from .bokeh_scripts import choose_bokeh
from .charts import plotly_script

OURS = {"vega": ("vega.js", "vega-lite.js", "vega-embed.js"), "mermaid": ("mermaid.js",)}
DATA_FILE = re.compile(r'(?<="url":")(?!\w+:|//)[^"]+')
# matplotlib's player, which holds every frame in its script.
FRAME = re.compile(r'(?<=\] = ")data:image/[\w+]+;base64,[^"]*')
NO_PLOTLY = (
    "This Plotly figure is drawn by the script in the `plotly` package. "
    "Install plotly, and add it to requirements.txt."
)


def add_libraries(_: Sphinx, resources: Resources, tree: LexborHTMLParser) -> None:
    resources.written.files |= {f"{FOLDER}/{name}": it for name, it in choose_bokeh(tree).items()}
    for chart in tree.css(".l5-chart"):
        library = chart.attrs["data-library"] or ""
        scripts = {name: ASSETS / name for name in OURS.get(library, ())}
        if library == "plotly" and (path := plotly_script()):
            scripts = {f"plotly-{fingerprint(path)}.js": path}
        elif library == "plotly":
            resources.complain("plotly", NO_PLOTLY)
        chart.attrs["data-scripts"] = " ".join(scripts)
        resources.written.files |= {f"{FOLDER}/{name}": path for name, path in scripts.items()}
        html = chart.inner_html or ""
        if library == "vega" and DATA_FILE.search(html):
            chart.inner_html = DATA_FILE.sub(lambda url: resources.require(url[0]) or "", html)
    for output in tree.css(".text_html:has(.anim-controls)"):
        html = output.inner_html or ""
        output.inner_html = FRAME.sub(lambda frame: resources.extract(frame[0]), html)

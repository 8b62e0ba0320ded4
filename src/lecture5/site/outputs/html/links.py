"""The links at a page's foot that lead to its source, and to services that can run it."""

from collections.abc import Iterator
from urllib.parse import quote, urlencode, urlsplit

from ....text import Text
from ...build.records import PageRecord
from ...project.repository import Repository
from ...project.settings import Settings


def source_links(
    settings: Settings, repository: Repository | None, page: PageRecord
) -> list[tuple[Text, str]]:
    if repository is None:
        return []
    # The source of a page that withholds solutions has them, so no link leads straight to it.
    html, file = settings.section("html"), "" if page.withholds else page.file
    links = list(_launchers(settings, repository, file)) if file.endswith(".ipynb") else []
    if file and html.get("use_edit_page_button", True):
        links.append((Text("修改本页", "Edit this page"), repository.edit_url(file)))
    if html.get("use_repository_button", True):
        links.append((Text("源代码", "Repository"), repository.url))
    if html.get("use_issues_button"):
        address = f"{repository.url}/issues/new?{urlencode({'title': page.file})}"
        links.append((Text("反馈问题", "Report a problem"), address))
    return links


def _launchers(settings: Settings, repository: Repository, file: str) -> Iterator[tuple[Text, str]]:
    buttons, branch = settings.section("launch_buttons"), repository.branch
    path, project = repository.path_of(file), urlsplit(repository.url).path.strip("/")
    view = "lab/tree" if buttons.get("notebook_interface") == "jupyterlab" else "tree"
    clone = project.rpartition("/")[2]
    pull = {"repo": repository.url, "urlpath": f"{view}/{clone}/{path}", "branch": branch}
    blob = f"{repository.url}/blob/{branch}/{path}"
    for name, key, rest in (
        ("Binder", "binderhub_url", f"v2/gh/{project}/{branch}?urlpath={quote(f'{view}/{path}')}"),
        ("JupyterHub", "jupyterhub_url", f"hub/user-redirect/git-pull?{urlencode(pull)}"),
        ("Colab", "colab_url", quote(f"github/{project}/blob/{branch}/{path}")),
        ("Deepnote", "deepnote_url", f"launch?{urlencode({'url': blob})}"),
    ):
        if service := buttons.get(key):
            yield Text(f"在 {name} 中打开", f"Open in {name}"), f"{service.rstrip('/')}/{rest}"

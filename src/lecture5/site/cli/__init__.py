"""The `lecture5` command. Its imports are lazy, so that `--help` is quick."""

import contextlib
import gc
import sys
import time
from collections.abc import Callable
from pathlib import Path
lazy import asyncio

import click

from ..project.problems import CourseError, fails, report
lazy from ..build.course import Course
lazy from ..build.site import Options, Site
lazy from ..execute.processes import cool_down
lazy from ..outputs.html.navigation import chapters_of
lazy from .images import copy_images
lazy from .marks import mark_unjudged_code, read_scripts, write_table
lazy from .new import create_course
lazy from .pairs import one_sided_changes
lazy from .pdf import add_to_site, write_pdfs
lazy from .preview.watching import Preview

FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)
course_folder = click.argument("folder", metavar="[DIR]", default=".", type=FOLDER)
solutions_flag = click.option(
    "--no-solutions", is_flag=True, help="Leave every worked solution out of the site."
)

notes_flag = click.option("--notes", is_flag=True, help="Include the speaker's notes.")


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (CourseError, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lecture5", prog_name="lecture5")
def main() -> None:
    """Turn Markdown and notebooks into a course site in Chinese and English.

    \b
    To start:
      lecture5 new my-course
      lecture5 serve my-course
    """
    # A Windows console or pipe may have no way to write a Chinese file name.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]


@main.command()
@course_folder
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@solutions_flag
@notes_flag
@click.option("--pdf", is_flag=True, help="Put the book in the site as PDF. Needs a browser.")
@click.option(
    "--all", "rebuilds_all", is_flag=True, help="Run every chapter and rebuild every page."
)
def build(
    folder: Path, strict: bool, no_solutions: bool, notes: bool, pdf: bool, rebuilds_all: bool
) -> None:
    """Run the code and write the site to DIR/_build/html.

    Only what changed is done again. A build that fails leaves the last good site in place.
    """

    def add_pdfs(course: Course) -> None:
        if pdf:
            add_to_site(course)

    started = time.perf_counter()
    options = Options(
        folder, strict, not no_solutions, notes=notes, pdf=pdf, rebuilds_all=rebuilds_all
    )
    _build(options, add_pdfs)
    click.echo(f"Built in {time.perf_counter() - started:.1f} s: {options.site / 'index.html'}")


def _build(options: Options, then: Callable[[Course], object]) -> None:
    try:
        problems = Site(options, click.echo).build(then)
    finally:
        cool_down()
        # Python would otherwise go through every tree as it exits.
        gc.freeze()
    if problems:
        click.echo(report(problems), err=True)
    if fails(problems, strict=options.strict):
        why = "" if fails(problems, strict=False) else ", as --strict allows no warnings"
        sys.exit(f"The build failed{why}. Nothing was published.")


@main.command()
@course_folder
@click.option(
    "--lang", type=click.Choice(["zh", "en", "both"]), help="By default, each that the course has."
)
@solutions_flag
@click.option("--chapter", multiple=True, metavar="NAME", help="This chapter alone. Repeatable.")
@click.option("--worksheet", is_flag=True, help="Only the exercises, with room to write.")
@click.option("--slides", is_flag=True, help="Each chapter's deck.")
def pdf(
    folder: Path,
    lang: str | None,
    no_solutions: bool,
    chapter: tuple[str, ...],
    worksheet: bool,
    slides: bool,
) -> None:
    """Write the book to DIR/_build/pdf, with Chrome, Edge or Chromium."""
    if worksheet and slides:
        raise click.UsageError("Choose one of --worksheet and --slides.")

    def write(course: Course) -> None:
        form = "worksheet" * worksheet + "slides" * slides
        for message in write_pdfs(course, lang, chapter, form):
            click.echo(message)

    solutions, self_check = (False, False) if worksheet else (not no_solutions, None)
    _build(Options(folder, solutions=solutions, publishes=False, self_check=self_check), write)


@main.command()
@click.argument("folder", type=FOLDER)
@click.option("--course", "root", default=".", type=FOLDER, metavar="DIR", help="By default, here.")
def marks(folder: Path, root: Path) -> None:
    """Turn the files of saved work in FOLDER into FOLDER/marks.xlsx."""

    def write(course: Course) -> None:
        pages = (course.record.pages[entry.target] for entry in chapters_of(course))
        questions = [question for page in pages for question in page.written.questions]
        if not (scripts := list(read_scripts(folder, questions, course.settings.title))):
            raise click.ClickException(f"{folder} holds no files.")
        for script in scripts:
            if script.problem:
                click.echo(f"{script.file}: {script.problem}", err=True)
        mark_unjudged_code(scripts, questions, Path(course.app.outdir), click.echo)
        table, read = write_table(folder, questions, scripts), sum(not it.problem for it in scripts)
        click.echo(f"Marked {read} of {len(scripts)} files: {table}")

    _build(Options(root, publishes=False, self_check=True), write)


@main.command()
@course_folder
@click.option(
    "--port",
    default=8000,
    show_default=True,
    type=click.IntRange(0, 65535),
    metavar="N",
    help="The port on 127.0.0.1; 0 takes any free one.",
)
@solutions_flag
@notes_flag
def serve(folder: Path, port: int, no_solutions: bool, notes: bool) -> None:
    """Preview the site. Saving a file rebuilds it and reloads the browser."""
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(
            Preview(Options(folder, solutions=not no_solutions, is_preview=True, notes=notes)).run(
                port
            )
        )


@main.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def new(folder: Path) -> None:
    """Write a small bilingual course to DIR, overwriting nothing."""
    create_course(folder)
    click.echo(f'The course is ready. To see it: lecture5 serve "{folder}"')


@main.command()
@course_folder
def images(folder: Path) -> None:
    """Copy the images that pages load from other hosts into DIR/_remote.

    Later builds use the copies. No chapter is changed.
    """
    site = Site(Options(folder, is_preview=True), click.echo)
    problems = site.build()
    if site.course is None:
        sys.exit(report(problems))
    pages = site.course.record.pages.values()
    outcomes = dict(
        copy_images({it for page in pages for it in page.written.remote_images}, folder)
    )
    failures = [f"{address} was not copied: {why}." for address, why in outcomes.items() if why]
    click.echo(f"Copied {len(outcomes) - len(failures)} of {len(outcomes)} images into _remote.")
    if fails(problems, strict=False):
        click.echo("The course has errors. Once they are mended, more images may come to light.")
    if failures:
        sys.exit(
            "\n".join([*failures, "Try again, or save those by hand and name the files instead."])
        )


@main.command()
@course_folder
@click.option("--since", default="HEAD", show_default=True, help="A git branch or commit.")
def pairs(folder: Path, since: str) -> None:
    """Point out where one language was edited and the other was not."""
    changes = sorted(one_sided_changes(folder, since))
    click.echo("\n".join(map(str, changes)) or "No pair changed on one side only.")

"""The documentation site: Markdown from a spec and the registry, made into HTML by Sphinx."""

from phi.docsite.build import build
from phi.docsite.pages import Site, builtin_site, library_site

__all__ = ["Site", "build", "builtin_site", "library_site"]

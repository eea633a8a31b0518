"""The method and path of every page and API route."""

from fastapi.routing import APIRoute

from postedit.web import api, pages
from postedit.web.app import routers_of

ROUTES = [
    (method, prefix + route.path_format)
    for package, prefix in ((pages, ""), (api, "/api"))
    for router in routers_of(package)
    for route in router.routes
    if isinstance(route, APIRoute)
    for method in route.methods
]

"""The API's reference page, made from its OpenAPI schema."""

from functools import cache
from typing import Any

from drf_spectacular.generators import SchemaGenerator


@cache
def schema() -> dict[str, Any]:
    return dict(SchemaGenerator().get_schema(public=True))  # type: ignore[no-untyped-call]


def _described(shape: dict[str, Any]) -> dict[str, str]:
    """A type in words, and the named shape that it links to, if any."""
    if "allOf" in shape or "oneOf" in shape:
        return _described((shape.get("allOf") or shape["oneOf"])[0])
    if "items" in shape:
        return _described(shape["items"]) | {"prefix": "list of "}
    if "$ref" in shape:
        return {"shape": shape["$ref"].rpartition("/")[2]}
    return {"words": "file" if shape.get("format") == "binary" else shape.get("type", "any")}


def _body(message: dict[str, Any]) -> dict[str, str] | None:
    return next(
        ({"media": media} | _described(body["schema"]) for media, body in message.get("content", {}).items()), None
    )


def reference() -> dict[str, Any]:
    operations = [
        {
            "method": method.upper(),
            "path": path,
            "description": operation.get("description", ""),
            "query": [one for one in operation.get("parameters", []) if one["in"] == "query"],
            "sends": _body(operation.get("requestBody", {})),
            "answers": {status: _body(answer) for status, answer in operation["responses"].items()},
        }
        for path, methods in schema()["paths"].items()
        for method, operation in methods.items()
    ]
    shapes = {
        name: {
            "choices": shape.get("enum"),
            "fields": [
                (field, _described(kind), field in shape.get("required", ()), kind.get("description", ""))
                for field, kind in shape.get("properties", {}).items()
            ],
        }
        for name, shape in schema()["components"]["schemas"].items()
    }
    return {"operations": operations, "shapes": shapes}

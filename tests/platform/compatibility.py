"""What a client written against one OpenAPI schema would find broken in another."""

_UPPER = ("maxLength", "maxItems", "maximum")
_LOWER = ("minLength", "minItems", "minimum")


def breaking_changes(old, new):
    return sorted(set(_Comparison(old, new).operations()))


class _Comparison:
    def __init__(self, old, new):
        self.old, self.new = old, new

    def operations(self):
        for path, methods in self.old["paths"].items():
            for method, before in methods.items():
                place = f"{method.upper()} {path}"
                if (after := self.new["paths"].get(path, {}).get(method)) is None:
                    yield f"{place} is gone"
                else:
                    yield from self.operation(before, after, place)

    def operation(self, before, after, place):
        if before["operationId"] != after["operationId"]:
            yield f"{place} has another operation id"
        if {} in before.get("security", [{}]) and {} not in after.get("security", [{}]):
            yield f"{place} now needs a token"
        yield from self.shape(_parameters(before), _parameters(after), f"{place} parameters", sent=True)
        yield from self.bodies(
            before.get("requestBody", {}), after.get("requestBody", {}), f"{place} body", True
        )
        for status, response in before["responses"].items():
            if status not in after["responses"]:
                yield f"{place} no longer answers {status}"
            else:
                yield from self.bodies(response, after["responses"][status], f"{place} {status}", False)

    def bodies(self, before, after, place, sent):
        for kind, content in before.get("content", {}).items():
            if kind not in after.get("content", {}):
                yield f"{place} is no longer {kind}"
            else:
                yield from self.shape(content["schema"], after["content"][kind]["schema"], place, sent)

    def shape(self, before, after, place, sent):
        """What is sent may only widen, and what is received may only narrow."""
        before, after = _resolved(before, self.old), _resolved(after, self.new)
        narrow, wide = (before, after) if sent else (after, before)
        if any(key in wide and wide[key] != narrow.get(key) for key in ("type", "format", "pattern")):
            yield f"{place} changed type"
        if "oneOf" in wide and len(wide["oneOf"]) != len(narrow.get("oneOf", ())):
            yield f"{place} changed type"
        for old, new in zip(before.get("oneOf", ()), after.get("oneOf", ()), strict=False):
            yield from self.shape(old, new, place, sent)
        if narrow.get("nullable") and not any(
            each.get("nullable") for each in (wide, *wide.get("oneOf", ()))
        ):
            yield f"{place} changed whether it can be null"
        for name in set(wide.get("required", ())) - set(narrow.get("required", ())):
            yield f"{place}.{name} changed whether it is required"
        if sent and not _accepts_as_much(before, after):
            yield f"{place} accepts less"
        for name, inner in before.get("properties", {}).items():
            if name not in after.get("properties", {}):
                yield f"{place}.{name} is gone"
            else:
                yield from self.shape(inner, after["properties"][name], f"{place}.{name}", sent)
        for key in ("items", "additionalProperties"):
            if isinstance(before.get(key), dict) and isinstance(after.get(key), dict):
                yield from self.shape(before[key], after[key], f"{place}[]", sent)


def _accepts_as_much(before, after):
    return (
        all(after[key] >= before.get(key, float("inf")) for key in _UPPER if key in after)
        and all(after[key] <= before.get(key, float("-inf")) for key in _LOWER if key in after)
        and ("enum" not in after or set(before.get("enum", [object()])) <= set(after["enum"]))
    )


def _parameters(operation):
    parameters = operation.get("parameters", [])
    return {
        "properties": {each["name"]: each["schema"] for each in parameters},
        "required": [each["name"] for each in parameters if each.get("required")],
    }


def _resolved(schema, document):
    if len(schema.get("allOf", ())) == 1:
        return {
            **_resolved(schema["allOf"][0], document),
            **{k: v for k, v in schema.items() if k != "allOf"},
        }
    return (
        document["components"]["schemas"][schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    )

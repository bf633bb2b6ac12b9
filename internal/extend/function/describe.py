"""Checks a source by its syntax tree, without running it. report prints what tool it makes."""

import ast
import json

TYPES: dict = {"str": "string", "int": "integer", "float": "number", "bool": "boolean", "list": "array", "dict": "object"}
MODULES: set = {"subprocess", "socket", "ctypes", "multiprocessing", "importlib", "urllib", "http", "requests"}
CALLS: set = {"eval", "exec", "compile", "__import__", "input"}
ATTRIBUTES: set = {"system", "popen", "fork", "__globals__", "__subclasses__", "__builtins__"}
TOP: tuple = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign)


def forbidden(node: ast.AST) -> set:
    if isinstance(node, ast.Import):
        return {alias.name.split(".")[0] for alias in node.names} & MODULES
    if isinstance(node, ast.ImportFrom):
        return {(node.module or "").split(".")[0]} & MODULES | {alias.name for alias in node.names} & ATTRIBUTES
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        return {node.func.id} & CALLS
    return {node.attr} & ATTRIBUTES if isinstance(node, ast.Attribute) else set()


def schema_of(annotation: ast.AST) -> dict:
    if isinstance(annotation, ast.BinOp):  # X | None
        return schema_of(annotation.left)
    if isinstance(annotation, ast.Subscript):
        schema, inner = schema_of(annotation.value), schema_of(annotation.slice)
        return {**schema, "items": inner} if schema.get("type") == "array" else schema or inner
    name = getattr(annotation, "id", "").lower()
    return {"type": TYPES[name]} if name in TYPES else {}


def describe(source: str) -> dict:
    tree = ast.parse(source, "the function")
    for node in ast.walk(tree):
        for name in forbidden(node):
            raise ValueError(f"line {node.lineno} uses {name}, which a tool may not")
    for node in tree.body[1 if ast.get_docstring(tree) else 0 :]:
        if not isinstance(node, TOP):
            raise ValueError(f"line {node.lineno} would run by itself; keep only imports, constants and definitions")
    public = [node for node in tree.body if isinstance(node, ast.FunctionDef) and not node.name.startswith("_")]
    if len(public) != 1:
        raise ValueError("it must define one function whose name does not start with _")
    function, given = public[0], public[0].args
    if not ast.get_docstring(function) or not function.name.isascii() or len(function.name) > 64:
        raise ValueError("the function needs a name of at most 64 ASCII characters, and a docstring that says what it does")
    if given.vararg or given.kwarg or given.posonlyargs or given.kwonlyargs:
        raise ValueError("the function may take only plain, named parameters")
    properties = {arg.arg: schema_of(arg.annotation) for arg in given.args}
    for name, schema in properties.items():
        if not schema:
            raise ValueError(f"give the parameter {name} one of the types {', '.join(TYPES)}")
    required = list(properties)[: len(properties) - len(given.defaults)]
    schema = {"type": "object", "properties": properties, "required": required, "additionalProperties": False}
    return {"Name": function.name, "Doc": " ".join(ast.get_docstring(function).split())[:300], "Schema": schema}


def report(source: str) -> None:
    try:
        print(json.dumps(describe(source)))
    except (SyntaxError, ValueError) as error:
        print(json.dumps({"Problem": str(error)}))

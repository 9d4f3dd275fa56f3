"""A job for the sandbox's own tests. It runs inside, so it imports nothing."""


def execute(source):
    names = {}
    exec(source, names)
    yield names.get("result")

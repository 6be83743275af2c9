import functools


def bug_in_other_file(client, _):
    return client.fnid("a")


bug_in_bound_handler = functools.partial(lambda id, client, _: client.fnid(id), "a")

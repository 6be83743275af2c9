export function bug_in_other_file(client) {
  return client.fnid("a");
}

export const bug_in_bound_handler = ((id, client) => client.fnid(id)).bind(null, "a");

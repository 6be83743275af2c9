const send = (method, path, more) => fetch(`http://post.test${path}`, { method, ...more });
const json = (path, body) =>
  send("POST", path, { body: JSON.stringify(body), headers: { "content-type": "application/json" } });
const form = (path, body) =>
  send("POST", path, {
    body: `${new URLSearchParams(JSON.parse(JSON.stringify(body)))}`,
    headers: { "content-type": "application/x-www-form-urlencoded" },
  });
const step = encodeURIComponent;

export class Client {
  constructor(key, more) {
    if (typeof key !== "string" || more) throw new Error("give one key");
  }
  rotate = (rotation = {}) => json("/rotate", rotation);
  rename = ({ id, change: { title, note } }) => json("/rename", { id, title, note });
  search = (options = {}) => json("/search", options);
  ping = (options = {}) => json("/ping", options);
  letter = (id) => send("GET", `/letters/${step(id)}`);
  cancel = (id) => send("GET", `/letters/${step(id)}/cancel`);
  stamp = (id) => json(`/stamps/${step(id)}`, {});
  sign = (name) => json(`/signs/${step(name)}`, {});
  greet = (text, title) => form("/greet", { text, title });
  wave = (name, words) => form("/wave", { name, words });
  layout = (blocks) => form("/layout", { blocks: JSON.stringify(blocks) });
  trace = (step, label) => json("/trace", { step, label });
  browse = () => send("GET", "/browse", { headers: { cookie: "" } });
  listFiles = (box) => send("GET", `/files/${step(box)}`);
  box = (box) => send("GET", `/boxes/${step(box)}`);
  desk = (place) => ({ ring: () => json("/ring", place) });
  listStamps = (query = {}) => json("/stamps", query);
  weigh = (options = {}) => json("/weigh", options);
  draft = (id) => send("GET", `/drafts/${step(id || "{id}")}`);
  folder = (name) => send("GET", `/folders/${step(name || "{name}")}`);
  print = (options = {}) => json("/print", options);
  tag = ({ clientName = "node" } = {}) => send("GET", "/tag", { headers: { "x-sdk-name": clientName } });
  pick = ({ maker } = {}) =>
    send("GET", maker ? `/pick?maker=${maker}` : "/pick", { headers: { "x-sdk-name": "postjs" } });
  watch = () => send("GET", "/watch");
  parcel = (name) => send("GET", `/parcels/${step(name)}`);
  route = (id) => ({ walk: () => send("GET", `/routes/${step(id)}`) });
  old = { mail: { runs: { cancel: () => send("POST", "/runs/cancel") } } };
  peek = this.box;
  show = this.box;
  sendBigParcel = () => send("POST", "/parcels");
}

const send = (method, path, more) => fetch(`http://library.test${path}`, { method, ...more });

class Shelves {
  retrieve() {
    return send("GET", "/shelves");
  }
}

class Shelf {
  #path;
  constructor(name) {
    this.#path = `/shelves/${encodeURIComponent(name)}`;
  }
  retrieve(depth) {
    return send("GET", `${this.#path}?depth=${depth}`);
  }
  delete() {
    return send("DELETE", this.#path);
  }
}

export class Client {
  shelves(name) {
    return name === undefined ? new Shelves() : new Shelf(name);
  }
  tidy({ mode } = {}) {
    return send("GET", "/tidy", { headers: mode ? { "x-mode": mode } : {} });
  }
  label(data) {
    const body = new FormData();
    body.append("data", new Blob([JSON.stringify(data)], { type: "application/json" }));
    return send("POST", "/labels", { body });
  }
}

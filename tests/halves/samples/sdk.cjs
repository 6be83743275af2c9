// Taken before any operation runs, as SDKs do.
exports.kept = { fetch, exit: process.exit };

exports.Sdk = class Sdk {
  constructor(config) {
    this.url = `${config.base_url}/a`;
  }

  async read(options) {
    return (await fetch(this.url, options)).json();
  }

  async send(options) {
    await this.read(options);
  }

  find(id) {
    if (typeof id !== "string") throw new TypeError("id must be a string");
  }
};

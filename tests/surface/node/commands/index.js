class Command {
  constructor(input) {
    this.input = input;
  }
}

exports.StoreClient = class StoreClient {
  async send(command) {
    const fields = Object.entries(command.input).map(([name, value]) => `${name} ${value.constructor.name}`);
    return [command.constructor.name, ...fields];
  }
};
exports.PutThingCommand = class PutThingCommand extends Command {};
exports.ListThingsCommand = class ListThingsCommand extends Command {};

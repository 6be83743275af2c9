export declare class StoreClient {
  send(command: object): Promise<unknown>;
}

export declare class PutThingCommand {
  constructor(input: { ThingName: string; Expires?: Date });
}

export declare class ListThingsCommand {
  constructor(...[input]: [] | [{ MaxItems?: number }]);
}

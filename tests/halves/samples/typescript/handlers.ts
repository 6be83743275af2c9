import type { Handler } from "sdk-parity";
import { type Client, Path } from "./client.js";

export const get: Handler<Client> = (client) => client.get(Path.Item);
export const typo: Handler<Client> = (client, input) => client.get(input.itme.path);

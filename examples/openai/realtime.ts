import { once } from "node:events";
import { PassThrough } from "node:stream";
import { OpenAIRealtimeWS } from "openai/realtime/ws";
import { defineHalf } from "sdk-parity";
import half from "./half.ts";

export default defineHalf({
  client: half.client,
  handlers: {
    async *respond(client, { model, instructions }) {
      const realtime = new OpenAIRealtimeWS({ model }, client);
      const events = new PassThrough({ objectMode: true });
      realtime.on("event", (event) => events.write(event));
      await once(realtime.socket, "open");
      realtime.send({ type: "response.create", response: { instructions } });
      for await (const event of events) {
        if (event.type === "response.output_text.delta") yield event.delta;
        if (event.type === "response.done") break;
      }
      realtime.close();
      await once(realtime.socket, "close");
    },
  },
});

import { defineHalf } from "sdk-parity";
import { half } from "./script.mjs";

export default defineHalf({ ...half, handlers: { curl: half.handlers.curl }, urls: "rewrite" });
